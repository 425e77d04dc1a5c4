package dev.heartwood.rest.v2;

import dev.heartwood.access.Binding;
import dev.heartwood.access.BindingId;
import dev.heartwood.access.BindingRequest;
import dev.heartwood.access.Bindings;
import dev.heartwood.access.Removal;
import dev.heartwood.access.Verb;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.rest.Endpoint;
import dev.heartwood.rest.Needs;
import dev.heartwood.rest.Status;
import dev.heartwood.store.Page;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/v2/identity-bindings")
@Tag(name = "Lab ring: single sign-on")
@Consumes(MediaType.APPLICATION_JSON)
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class BindingsResource extends Endpoint {
    @Inject
    private Bindings bindings;

    @POST
    @Needs(Verb.ADMINISTER)
    @Status(201)
    @Operation(summary = "Give an issuer's subject or group what a key would carry")
    public Binding bindIdentity(@HeaderParam(IDEMPOTENCY_KEY) Optional<IdempotencyKey> key, BindingRequest request) {
        return unwrap(bindings.bind(caller(), request, key));
    }

    @GET
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "List the bindings that the caller manages")
    public Page<Binding> listBindings(
            @QueryParam("limit") Optional<Integer> limit, @QueryParam("cursor") Optional<String> cursor) {
        return bindings.list(caller(), paging(limit, cursor));
    }

    @POST
    @Path("{binding_id}/lift")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Lift a binding")
    public Binding liftBinding(@PathParam("binding_id") BindingId id, Removal removal) {
        return bindings.lift(caller(), id, removal);
    }
}
