package dev.heartwood.rest.v2;

import dev.heartwood.access.Verb;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.audit.Checkpoint;
import dev.heartwood.audit.Checkpoints;
import dev.heartwood.audit.EventFilter;
import dev.heartwood.audit.Events;
import dev.heartwood.audit.Export;
import dev.heartwood.audit.ExportId;
import dev.heartwood.audit.Exports;
import dev.heartwood.audit.Happening;
import dev.heartwood.audit.Journal;
import dev.heartwood.audit.NewExport;
import dev.heartwood.audit.Verification;
import dev.heartwood.audit.Verifier;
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
import jakarta.ws.rs.core.Response;
import java.util.Optional;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/v2")
@Tag(name = "Lab ring: audit")
@Consumes(MediaType.APPLICATION_JSON)
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class AuditResource extends Endpoint {
    @Inject
    private Events events;

    @Inject
    private Journal journal;

    @Inject
    private Verifier verifier;

    @Inject
    private Checkpoints checkpoints;

    @Inject
    private Exports exports;

    @GET
    @Path("events")
    @Needs(Verb.READ)
    @Operation(summary = "The events that the caller may see, oldest first. Every page has a cursor")
    public Page<Happening> tailEvents(
            @QueryParam("workarea_id") Optional<WorkareaId> workarea,
            @QueryParam("wait") Optional<Integer> wait,
            @QueryParam("limit") Optional<Integer> limit,
            @QueryParam("cursor") Optional<String> cursor) {
        return events.tail(caller(), workarea, paging(limit, cursor), wait.orElse(0));
    }

    @GET
    @Path("journal")
    @Needs(Verb.READ)
    @Operation(
            summary =
                    "The events that the caller may see, newest first. `type` is a whole one, or the part before its dot")
    public Page<Happening> listJournal(
            @QueryParam("workarea_id") Optional<WorkareaId> workarea,
            @QueryParam("type") Optional<String> type,
            @QueryParam("actor") Optional<String> actor,
            @QueryParam("subject_id") Optional<UUID> subject,
            @QueryParam("limit") Optional<Integer> limit,
            @QueryParam("cursor") Optional<String> cursor) {
        return journal.list(caller(), new EventFilter(workarea, type, actor, subject), paging(limit, cursor));
    }

    @GET
    @Path("journal/verification")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Check the hashes and signed checkpoints of up to 5,000 events, newest stretch first")
    public Verification verifyJournal(@QueryParam("cursor") Optional<String> cursor) {
        return verifier.verify(caller(), cursor);
    }

    @GET
    @Path("signing-key")
    @Needs(Verb.READ)
    @Operation(summary = "The key that verifies the tenant's checkpoints and bundles")
    public Checkpoints.SigningKey getSigningKey() {
        return checkpoints.signingKey(caller());
    }

    @GET
    @Path("checkpoint")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "The signed head of the chain, to keep")
    public Checkpoint getCheckpoint() {
        return checkpoints.latest(caller());
    }

    @POST
    @Path("exports")
    @Needs(Verb.ADMINISTER)
    @Status(202)
    @Operation(summary = "Start an export")
    public Export startExport(@HeaderParam(IDEMPOTENCY_KEY) Optional<IdempotencyKey> key, NewExport request) {
        return unwrap(exports.start(caller(), request, key));
    }

    @GET
    @Path("exports")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "List the exports of the last seven days")
    public Page<Export> listExports(
            @QueryParam("limit") Optional<Integer> limit, @QueryParam("cursor") Optional<String> cursor) {
        return exports.list(caller(), paging(limit, cursor));
    }

    @GET
    @Path("exports/{export_id}")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "How far an export is")
    public Export getExport(@PathParam("export_id") ExportId id) {
        return exports.get(caller(), id);
    }

    @GET
    @Path("exports/{export_id}/bundle")
    @Produces(MediaType.WILDCARD)
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Download an export, as signed JSON Lines")
    public Response downloadBundle(@PathParam("export_id") ExportId id) {
        return download(exports.bundle(caller(), id));
    }
}
