package dev.heartwood.claim;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.State;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "The version that was named, after the act, or with `dry_run` as it would be.")
public record ClaimChange(
        boolean dryRun,
        ArtifactId artifactId,
        WorkareaId workareaId,
        State state,

        @Schema(description = "The claim's other versions that the act changes.")
        List<ChangedVersion> alsoChanged) {
    public record ChangedVersion(ArtifactId artifactId, State state) {}
}
