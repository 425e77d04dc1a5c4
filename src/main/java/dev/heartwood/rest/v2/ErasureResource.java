package dev.heartwood.rest.v2;

import dev.heartwood.access.Verb;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.erasure.Erased;
import dev.heartwood.erasure.Erasure;
import dev.heartwood.erasure.ErasureRequest;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.rest.Endpoint;
import dev.heartwood.rest.Needs;
import dev.heartwood.rest.Status;
import dev.heartwood.rotation.MasterKeyRotation;
import dev.heartwood.rotation.TenantKeyRotation;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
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
@Tag(name = "Lab ring: erasure")
@Consumes(MediaType.APPLICATION_JSON)
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class ErasureResource extends Endpoint {
    @Inject
    private Erasure erasure;

    @Inject
    private TenantKeyRotation tenantKey;

    @Inject
    private MasterKeyRotation masterKey;

    @POST
    @Path("memories/{artifact_id}/erase")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Erase a memory")
    public Erased eraseMemory(@PathParam("artifact_id") ArtifactId id, ErasureRequest request) {
        return erasure.memory(caller(), id, request);
    }

    @POST
    @Path("workareas/{workarea_id}/erase")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Erase a subtree: its memories, its names and the observations that cite it")
    public Erased eraseWorkarea(@PathParam("workarea_id") WorkareaId id, ErasureRequest request) {
        return erasure.workarea(caller(), id, request);
    }

    @POST
    @Path("principals/{name: .+}/erase")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Erase all that a principal wrote. For a name that a path cannot hold, use - and `principal`")
    public Erased erasePrincipal(
            @PathParam("name") String name,
            @QueryParam("principal") Optional<String> principal,
            ErasureRequest request) {
        return erasure.principal(
                caller(), principal.filter(given -> name.equals("-")).orElse(name), request);
    }

    @GET
    @Path("tenant-key")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Whether the tenant's key is being rotated")
    public TenantKeyRotation.TenantKey getTenantKey() {
        return tenantKey.status(caller());
    }

    @POST
    @Path("tenant-key/rotate")
    @Consumes(MediaType.WILDCARD)
    @Needs(Verb.ADMINISTER)
    @Status(202)
    @Operation(summary = "Replace the key that wraps the tenant's records, and then destroy the old one")
    public TenantKeyRotation.TenantKey rotateTenantKey() {
        return tenantKey.start(caller());
    }

    @POST
    @Path("master-key/rotate")
    @Consumes(MediaType.WILDCARD)
    @Needs(Verb.OPERATE)
    @Operation(summary = "Seal every tenant's keys with the master key that the server now has")
    public MasterKeyRotation.MasterKey rotateMasterKey() {
        return masterKey.rotate(caller());
    }
}
