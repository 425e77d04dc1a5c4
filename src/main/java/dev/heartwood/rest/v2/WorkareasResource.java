package dev.heartwood.rest.v2;

import dev.heartwood.access.KeyId;
import dev.heartwood.access.Verb;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.recall.Explained;
import dev.heartwood.recall.Recall;
import dev.heartwood.recall.RecallRequest;
import dev.heartwood.rest.Endpoint;
import dev.heartwood.rest.Needs;
import dev.heartwood.rest.Status;
import dev.heartwood.store.Page;
import dev.heartwood.workarea.NewWorkarea;
import dev.heartwood.workarea.PolicyChange;
import dev.heartwood.workarea.Reparenting;
import dev.heartwood.workarea.Reshaped;
import dev.heartwood.workarea.Reshaping;
import dev.heartwood.workarea.Workarea;
import dev.heartwood.workarea.Workareas;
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
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/v2")
@Tag(name = "Lab ring: workareas")
@Consumes(MediaType.APPLICATION_JSON)
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class WorkareasResource extends Endpoint {
    @Inject
    private Reshaping reshaping;

    @Inject
    private Recall recall;

    @Inject
    private Workareas workareas;

    @POST
    @Path("workareas")
    @Needs(Verb.ADMINISTER)
    @Status(201)
    @Operation(summary = "Create a workarea")
    public Workarea createWorkarea(@HeaderParam(IDEMPOTENCY_KEY) Optional<IdempotencyKey> key, NewWorkarea request) {
        return unwrap(workareas.create(caller(), request, key));
    }

    @GET
    @Path("workareas")
    @Needs(Verb.READ)
    @Operation(summary = "List the workareas that the caller may read, oldest first")
    public Page<Workarea> listWorkareas(
            @QueryParam("parent_id") Optional<WorkareaId> parent,
            @QueryParam("name") Optional<String> name,
            @QueryParam("include_private") Optional<Boolean> withPrivate,
            @QueryParam("limit") Optional<Integer> limit,
            @QueryParam("cursor") Optional<String> cursor) {
        return workareas.list(caller(), parent, name, withPrivate.orElse(false), paging(limit, cursor));
    }

    @GET
    @Path("workareas/{workarea_id}")
    @Needs(Verb.READ)
    @Operation(summary = "Read a workarea")
    public Workarea getWorkarea(@PathParam("workarea_id") WorkareaId id) {
        return workareas.get(caller(), id);
    }

    @POST
    @Path("workareas:ensure")
    @Needs(Verb.ADMINISTER)
    @Status(value = 201, orExisting = true)
    @Operation(summary = "Create a workarea, or return the one of that name")
    public Workarea ensureWorkarea(NewWorkarea request) {
        Workareas.Ensured ensured = workareas.ensure(caller(), request);
        if (!ensured.created()) {
            markExisting();
        }
        return ensured.workarea();
    }

    @POST
    @Path("workareas/{workarea_id}/policy")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Change a workarea's policy, and so what its subtree inherits")
    public Reshaped setPolicy(@PathParam("workarea_id") WorkareaId id, PolicyChange change) {
        return reshaping.setPolicy(caller(), id, change);
    }

    @POST
    @Path("workareas/{workarea_id}/reparent")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Move a workarea with its subtree")
    public Reshaped reparentWorkarea(@PathParam("workarea_id") WorkareaId id, Reparenting move) {
        return reshaping.reparent(caller(), id, move);
    }

    @POST
    @Path("workareas/{workarea_id}/recall")
    @Needs(Verb.READ)
    @Operation(summary = "Recall, and say why each hit matched")
    public Explained explainRecall(
            @PathParam("workarea_id") WorkareaId id,
            @Parameter(
                            description =
                                    "Ranks as for a key that the caller administers, without that key's held memories.")
                    @QueryParam("as_key")
                    Optional<KeyId> asKey,
            RecallRequest request) {
        return recall.explain(caller(), id, asKey, request);
    }
}
