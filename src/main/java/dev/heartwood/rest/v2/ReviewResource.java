package dev.heartwood.rest.v2;

import dev.heartwood.access.Verb;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.memory.Memory;
import dev.heartwood.rest.Endpoint;
import dev.heartwood.rest.Needs;
import dev.heartwood.review.Judged;
import dev.heartwood.review.Judgements;
import dev.heartwood.review.NextRequest;
import dev.heartwood.review.Reopening;
import dev.heartwood.review.ReviewQueue;
import dev.heartwood.review.Served;
import dev.heartwood.review.Verdicts;
import dev.heartwood.review.VerdictsRequest;
import dev.heartwood.review.Waiting;
import dev.heartwood.store.Page;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/v2/review")
@Tag(name = "Lab ring: review")
@Consumes(MediaType.APPLICATION_JSON)
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class ReviewResource extends Endpoint {
    @Inject
    private Waiting waiting;

    @Inject
    private ReviewQueue queue;

    @Inject
    private Verdicts verdicts;

    public record ServedItems(List<Served> items) {}

    @GET
    @Path("queue")
    @Needs(Verb.REVIEW)
    @Operation(summary = "List the held versions that the caller may judge, oldest first")
    public Page<Memory> listReviewQueue(
            @QueryParam("workarea_id") Optional<WorkareaId> workarea,
            @QueryParam("limit") Optional<Integer> limit,
            @QueryParam("cursor") Optional<String> cursor) {
        return queue.list(caller(), workarea, paging(limit, cursor));
    }

    @POST
    @Path("next")
    @Needs(Verb.REVIEW)
    @Operation(summary = "Reserve the oldest held versions in a subtree for 30 minutes")
    public ServedItems serveNext(NextRequest request) {
        return new ServedItems(queue.next(caller(), request));
    }

    @POST
    @Path("verdicts")
    @Needs(Verb.REVIEW)
    @Operation(summary = "Approve or reject versions that were served to the caller")
    public Judgements giveVerdicts(
            @HeaderParam(IDEMPOTENCY_KEY) Optional<IdempotencyKey> key, VerdictsRequest request) {
        return new Judgements(unwrap(verdicts.give(caller(), request, key)).items().stream()
                .map(item -> new Judged(
                        item.artifactId(),
                        item.state(),
                        item.version(),
                        item.approvalsMissing(),
                        item.error().map(this::inThisRequest)))
                .toList());
    }

    @POST
    @Path("reopen")
    @Needs(Verb.REOPEN)
    @Operation(summary = "Put a rejected or expired version back in the queue")
    public Waiting.Reopened reopenVersion(Reopening request) {
        return waiting.reopen(caller(), request);
    }
}
