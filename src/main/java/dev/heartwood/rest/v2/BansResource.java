package dev.heartwood.rest.v2;

import dev.heartwood.access.Ban;
import dev.heartwood.access.BanId;
import dev.heartwood.access.Bans;
import dev.heartwood.access.NewBan;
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

@Path("/v2/bans")
@Tag(name = "Lab ring: keys")
@Consumes(MediaType.APPLICATION_JSON)
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class BansResource extends Endpoint {
    @Inject
    private Bans bans;

    @POST
    @Needs(Verb.ADMINISTER)
    @Status(201)
    @Operation(summary = "Stop a principal's new submissions")
    public Ban imposeBan(@HeaderParam(IDEMPOTENCY_KEY) Optional<IdempotencyKey> key, NewBan request) {
        return unwrap(bans.impose(caller(), request, key));
    }

    @GET
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "List the bans in force")
    public Page<Ban> listBans(
            @QueryParam("limit") Optional<Integer> limit, @QueryParam("cursor") Optional<String> cursor) {
        return bans.list(caller(), paging(limit, cursor));
    }

    @POST
    @Path("{ban_id}/lift")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Lift a ban")
    public Ban liftBan(@PathParam("ban_id") BanId id, Removal removal) {
        return bans.lift(caller(), id, removal);
    }
}
