package dev.heartwood.rest.v2;

import dev.heartwood.access.Removal;
import dev.heartwood.access.Verb;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.rest.Endpoint;
import dev.heartwood.rest.Needs;
import dev.heartwood.rest.Status;
import dev.heartwood.sso.Assignment;
import dev.heartwood.sso.AssignmentId;
import dev.heartwood.sso.Assignments;
import dev.heartwood.sso.Issuer;
import dev.heartwood.sso.IssuerId;
import dev.heartwood.sso.IssuerSettings;
import dev.heartwood.sso.Issuers;
import dev.heartwood.sso.NewAssignment;
import dev.heartwood.store.Page;
import dev.heartwood.store.TenantId;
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

@Path("/v2")
@Tag(name = "Lab ring: single sign-on")
@Consumes(MediaType.APPLICATION_JSON)
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class IssuersResource extends Endpoint {
    @Inject
    private Issuers issuers;

    @Inject
    private Assignments assignments;

    @POST
    @Path("issuers")
    @Needs(Verb.OPERATE)
    @Operation(summary = "Trust an OpenID Connect issuer, or replace its settings")
    public Issuer configureIssuer(IssuerSettings settings) {
        return issuers.configure(caller(), settings);
    }

    @GET
    @Path("issuers")
    @Needs(Verb.OPERATE)
    @Operation(summary = "List the trusted issuers")
    public Issuers.IssuerList listIssuers() {
        return issuers.list(caller());
    }

    @POST
    @Path("issuers/{issuer_id}/remove")
    @Needs(Verb.OPERATE)
    @Operation(summary = "Stop trusting an issuer, and end its sessions")
    public Issuer removeIssuer(@PathParam("issuer_id") IssuerId id, Removal removal) {
        return issuers.remove(caller(), id, removal);
    }

    @POST
    @Path("tenants/{tenant_id}/issuers")
    @Needs(Verb.OPERATE)
    @Status(201)
    @Operation(summary = "Assign an issuer, or one of its groups, to a tenant")
    public Assignment assignIssuer(
            @PathParam("tenant_id") TenantId tenant,
            @HeaderParam(IDEMPOTENCY_KEY) Optional<IdempotencyKey> key,
            NewAssignment request) {
        return unwrap(assignments.assign(caller(), tenant, request, key));
    }

    @GET
    @Path("tenants/{tenant_id}/issuers")
    @Needs(Verb.IDENTIFY)
    @Operation(summary = "List a tenant's issuers, for the operator or its own admins")
    public Page<Assignment> listAssignments(
            @PathParam("tenant_id") TenantId tenant,
            @QueryParam("limit") Optional<Integer> limit,
            @QueryParam("cursor") Optional<String> cursor) {
        return assignments.list(caller(), tenant, paging(limit, cursor));
    }

    @POST
    @Path("tenants/{tenant_id}/issuers/{assignment_id}/lift")
    @Needs(Verb.OPERATE)
    @Operation(summary = "Take an issuer away from a tenant")
    public Assignment liftAssignment(
            @PathParam("tenant_id") TenantId tenant, @PathParam("assignment_id") AssignmentId id, Removal removal) {
        return assignments.lift(caller(), tenant, id, removal);
    }
}
