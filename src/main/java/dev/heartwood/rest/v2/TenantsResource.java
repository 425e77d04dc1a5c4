package dev.heartwood.rest.v2;

import dev.heartwood.access.Identity;
import dev.heartwood.access.Key;
import dev.heartwood.access.Keys;
import dev.heartwood.access.Verb;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.rest.Endpoint;
import dev.heartwood.rest.Needs;
import dev.heartwood.rest.Status;
import dev.heartwood.server.Reembedding;
import dev.heartwood.store.Page;
import dev.heartwood.store.TenantId;
import dev.heartwood.tenant.Bootstrap;
import dev.heartwood.tenant.Enrollment;
import dev.heartwood.tenant.NewTenant;
import dev.heartwood.tenant.Quotas;
import dev.heartwood.tenant.Tenant;
import dev.heartwood.tenant.Tenants;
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
@Tag(name = "Lab ring: tenants")
@Consumes(MediaType.APPLICATION_JSON)
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class TenantsResource extends Endpoint {
    @Inject
    private Reembedding reembedding;

    @Inject
    private Quotas quotas;

    @Inject
    private Bootstrap bootstrap;

    @Inject
    private Tenants tenants;

    @Inject
    private Keys keys;

    @POST
    @Path("bootstrap/claim")
    @Operation(summary = "Trade the enrollment token for the operator's key, once")
    public Key claimBootstrap(Enrollment enrollment) {
        return bootstrap.claim(enrollment);
    }

    @POST
    @Path("tenants")
    @Needs(Verb.OPERATE)
    @Status(201)
    @Operation(summary = "Create a tenant and the key of its first admin")
    public Tenant createTenant(@HeaderParam(IDEMPOTENCY_KEY) Optional<IdempotencyKey> key, NewTenant request) {
        return unwrap(tenants.create(caller(), request, key));
    }

    @GET
    @Path("tenants")
    @Needs(Verb.OPERATE)
    @Operation(summary = "List the tenants")
    public Page<Tenant> listTenants(
            @QueryParam("limit") Optional<Integer> limit, @QueryParam("cursor") Optional<String> cursor) {
        return tenants.list(caller(), paging(limit, cursor));
    }

    @GET
    @Path("whoami")
    @Needs(Verb.IDENTIFY)
    @Operation(summary = "Describe the caller")
    public Identity whoami() {
        return keys.whoami(caller());
    }

    @GET
    @Path("tenants/{tenant_id}/quotas")
    @Needs(Verb.IDENTIFY)
    @Operation(summary = "A tenant's quotas and its use of them, for the operator or its own admin")
    public Quotas.QuotaList getQuotas(@PathParam("tenant_id") TenantId id) {
        return quotas.get(caller(), id);
    }

    @POST
    @Path("tenants/{tenant_id}/quotas")
    @Needs(Verb.OPERATE)
    @Operation(summary = "Set a tenant's quotas")
    public Quotas.QuotaList setQuotas(@PathParam("tenant_id") TenantId id, Quotas.QuotaChange change) {
        return quotas.set(caller(), id, change);
    }

    @POST
    @Path("embedding/reembed")
    @Needs(Verb.OPERATE)
    @Operation(
            summary =
                    "Embed some served memories with this node's model, and once none is left, delete other models' vectors")
    public Reembedding.Reembedded reembed() {
        return reembedding.step(caller());
    }
}
