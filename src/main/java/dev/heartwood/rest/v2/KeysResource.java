package dev.heartwood.rest.v2;

import dev.heartwood.access.Denial;
import dev.heartwood.access.Grant;
import dev.heartwood.access.GrantLift;
import dev.heartwood.access.Key;
import dev.heartwood.access.KeyChanges;
import dev.heartwood.access.KeyId;
import dev.heartwood.access.KeyRequest;
import dev.heartwood.access.Keys;
import dev.heartwood.access.Removal;
import dev.heartwood.access.Rotation;
import dev.heartwood.access.Verb;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.rest.Endpoint;
import dev.heartwood.rest.Needs;
import dev.heartwood.rest.Status;
import dev.heartwood.store.Page;
import dev.heartwood.workarea.EffectiveAccess;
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

@Path("/v2/keys")
@Tag(name = "Lab ring: keys")
@Consumes(MediaType.APPLICATION_JSON)
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class KeysResource extends Endpoint {
    @Inject
    private KeyChanges changes;

    @Inject
    private EffectiveAccess access;

    @Inject
    private Keys keys;

    @POST
    @Needs(Verb.ADMINISTER)
    @Status(201)
    @Operation(summary = "Issue a key")
    public Key issueKey(@HeaderParam(IDEMPOTENCY_KEY) Optional<IdempotencyKey> key, KeyRequest request) {
        return unwrap(keys.issue(caller(), request, key));
    }

    @GET
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "List the keys whose grants lie within the caller's subtree")
    public Page<Key> listKeys(
            @QueryParam("principal") Optional<String> principal,
            @QueryParam("limit") Optional<Integer> limit,
            @QueryParam("cursor") Optional<String> cursor) {
        return keys.list(caller(), principal, paging(limit, cursor));
    }

    @GET
    @Path("{key_id}")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Read a key that the caller manages")
    public Key getKey(@PathParam("key_id") KeyId id) {
        return keys.get(caller(), id);
    }

    @POST
    @Path("{key_id}/revoke")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Revoke a key, from the next request on")
    public Key revokeKey(@PathParam("key_id") KeyId id, Removal removal) {
        return changes.revoke(caller(), id, removal);
    }

    @POST
    @Path("{key_id}/rotate")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Give a key a new token. The old one works for a grace period")
    public Key rotateKey(
            @PathParam("key_id") KeyId id,
            @HeaderParam(IDEMPOTENCY_KEY) Optional<IdempotencyKey> key,
            Rotation rotation) {
        return unwrap(changes.rotate(caller(), id, rotation, key));
    }

    @POST
    @Path("{key_id}/grants")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Add a grant to a key")
    public Key addGrant(@PathParam("key_id") KeyId id, Grant grant) {
        return changes.grant(caller(), id, grant);
    }

    @POST
    @Path("{key_id}/grants/lift")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Take a grant away")
    public Key liftGrant(@PathParam("key_id") KeyId id, GrantLift lift) {
        return changes.liftGrant(caller(), id, lift);
    }

    @POST
    @Path("{key_id}/denials")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Close a subtree to a key, whatever its grants")
    public Key addDenial(@PathParam("key_id") KeyId id, Denial denial) {
        return changes.deny(caller(), id, denial);
    }

    @POST
    @Path("{key_id}/denials/lift")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Lift a denial")
    public Key liftDenial(@PathParam("key_id") KeyId id, Denial denial) {
        return changes.liftDenial(caller(), id, denial);
    }

    @GET
    @Path("{key_id}/effective-access")
    @Needs(Verb.READ)
    @Operation(summary = "What the caller's own key, or one that it manages, can do in each workarea, and why")
    public Page<EffectiveAccess.WorkareaAccess> getEffectiveAccess(
            @PathParam("key_id") KeyId id,
            @QueryParam("workarea_id") Optional<WorkareaId> workarea,
            @QueryParam("limit") Optional<Integer> limit,
            @QueryParam("cursor") Optional<String> cursor) {
        return access.of(caller(), id, workarea, paging(limit, cursor));
    }
}
