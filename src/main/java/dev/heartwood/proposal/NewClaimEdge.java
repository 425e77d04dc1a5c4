package dev.heartwood.proposal;

import dev.heartwood.memory.ArtifactId;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "Once ratified, `from` counts as derived from `to`, whatever the label.")
public record NewClaimEdge(
        ArtifactId fromArtifactId,
        ArtifactId toArtifactId,

        @Schema(description = "Such as supports or contradicts.")
        String label,

        Optional<String> note) {}
