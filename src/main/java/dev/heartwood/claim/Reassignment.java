package dev.heartwood.claim;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.problem.Require;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record Reassignment(
        @Schema(description = "Where the claim is to go.") WorkareaId workareaId,
        Optional<String> reason,
        boolean dryRun) {
    public Reassignment {
        reason = Require.reason(reason);
    }
}
