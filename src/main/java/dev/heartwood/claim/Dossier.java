package dev.heartwood.claim;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.heartwood.attachment.Attachment;
import dev.heartwood.memory.Approvals;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.Memory;
import dev.heartwood.memory.State;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A memory, and what is known about it.")
public record Dossier(
        @JsonUnwrapped Memory memory,

        @Schema(
                description =
                        "The links within three steps of it, among at most 50 memories. Its `lineage` route goes further.")
        List<Graph.Link> lineage,

        @Schema(description = "The newest 50 versions of its claim. Its `history` route has them all, with their text.")
        List<Revision> history,

        List<Attachment> attachmentDetails) {
    public record Revision(
            ArtifactId artifactId,
            State state,
            Optional<Integer> version,
            String author,
            Instant createdAt,

            @Schema(description = "Their reasons are shown to reviewers and admins.")
            List<Approvals.Approval> approvals) {}
}
