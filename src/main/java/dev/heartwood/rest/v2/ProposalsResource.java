package dev.heartwood.rest.v2;

import dev.heartwood.access.Verb;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.proposal.Deciding;
import dev.heartwood.proposal.NewClaimEdge;
import dev.heartwood.proposal.NewTransition;
import dev.heartwood.proposal.NewWorkareaEdge;
import dev.heartwood.proposal.Proposal;
import dev.heartwood.proposal.ProposalId;
import dev.heartwood.proposal.Proposals;
import dev.heartwood.proposal.Proposing;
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

@Path("/v2")
@Tag(name = "Lab ring: proposals")
@Consumes(MediaType.APPLICATION_JSON)
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class ProposalsResource extends Endpoint {
    @Inject
    private Proposing proposing;

    @Inject
    private Proposals proposals;

    @POST
    @Path("workareas/{workarea_id}/transitions")
    @Needs(Verb.ADMINISTER)
    @Status(202)
    @Operation(summary = "Propose the next step up the ladder")
    public Proposal proposeTransition(
            @PathParam("workarea_id") WorkareaId id,
            @HeaderParam(IDEMPOTENCY_KEY) Optional<IdempotencyKey> key,
            NewTransition step) {
        return unwrap(proposing.transition(caller(), id, step, key));
    }

    @POST
    @Path("workareas/{workarea_id}/edges")
    @Needs(Verb.PROPOSE)
    @Status(202)
    @Operation(summary = "Propose an edge to another workarea")
    public Proposal proposeWorkareaEdge(
            @PathParam("workarea_id") WorkareaId id,
            @HeaderParam(IDEMPOTENCY_KEY) Optional<IdempotencyKey> key,
            NewWorkareaEdge edge) {
        return unwrap(proposing.workareaEdge(caller(), id, edge, key));
    }

    @GET
    @Path("workareas/{workarea_id}/edges")
    @Needs(Verb.READ)
    @Operation(summary = "List the ratified edges from and to a workarea")
    public Page<Proposal> listWorkareaEdges(
            @PathParam("workarea_id") WorkareaId id,
            @QueryParam("limit") Optional<Integer> limit,
            @QueryParam("cursor") Optional<String> cursor) {
        return proposals.edges(caller(), id, paging(limit, cursor));
    }

    @POST
    @Path("claim-edges")
    @Needs(Verb.PROPOSE)
    @Status(202)
    @Operation(summary = "Propose an edge between two memories")
    public Proposal proposeClaimEdge(@HeaderParam(IDEMPOTENCY_KEY) Optional<IdempotencyKey> key, NewClaimEdge edge) {
        return unwrap(proposing.claimEdge(caller(), edge, key));
    }

    @GET
    @Path("proposals")
    @Needs(Verb.READ)
    @Operation(summary = "List the proposals in a state, pending by default, oldest first")
    public Page<Proposal> listProposals(
            @QueryParam("state") Optional<Proposal.ProposalState> state,
            @QueryParam("limit") Optional<Integer> limit,
            @QueryParam("cursor") Optional<String> cursor) {
        return proposals.list(caller(), state.orElse(Proposal.ProposalState.PENDING), paging(limit, cursor));
    }

    @POST
    @Path("proposals/{proposal_id}/ratify")
    @Needs(Verb.REVIEW)
    @Operation(summary = "Ratify another principal's proposal")
    public Proposal ratifyProposal(@PathParam("proposal_id") ProposalId id, Deciding deciding) {
        return proposals.ratify(caller(), id, deciding);
    }

    @POST
    @Path("proposals/{proposal_id}/decline")
    @Needs(Verb.REVIEW)
    @Operation(summary = "Decline a proposal")
    public Proposal declineProposal(@PathParam("proposal_id") ProposalId id, Deciding deciding) {
        return proposals.decline(caller(), id, deciding);
    }
}
