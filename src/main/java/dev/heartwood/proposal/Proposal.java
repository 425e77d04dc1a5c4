package dev.heartwood.proposal;

import dev.heartwood.workarea.Rung;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description =
                "`from_id` and `to_id` are artifact ids for a claim edge and workarea ids otherwise. A transition has no `to_id`.")
public record Proposal(
        ProposalId proposalId,
        ProposalKind kind,
        ProposalState state,
        String proposer,
        UUID fromId,
        Optional<UUID> toId,
        Optional<Rung> toStatus,
        Optional<String> label,
        Optional<String> note,
        Instant createdAt,
        Optional<String> decidedBy) {
    public enum ProposalKind {
        TRANSITION,
        CLAIM_EDGE,
        WORKAREA_EDGE
    }

    public enum ProposalState {
        PENDING,
        RATIFIED,
        DECLINED
    }
}
