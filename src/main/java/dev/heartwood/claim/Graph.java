package dev.heartwood.claim;

import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.Memory;
import dev.heartwood.proposal.ProposalId;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description =
                "Memories and the links between them. What the caller may not read is left out, with whatever lies only beyond it.")
public record Graph(
        List<Memory> memories,
        List<Link> links,
        @Schema(description = "The limit left some out.") boolean truncated) {
    @Schema(description = "`label` is derives_from, revises, or a ratified edge's own, which has a `proposal_id`.")
    public record Link(
            ArtifactId fromArtifactId, ArtifactId toArtifactId, String label, Optional<ProposalId> proposalId) {}
}
