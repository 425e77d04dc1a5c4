package dev.heartwood.access;

import dev.heartwood.problem.Require;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A subtree that is closed to a key, whatever its grants.")
public record Denial(WorkareaId workareaId, Optional<String> reason, boolean dryRun) {
    public Denial {
        reason = Require.reason(reason);
    }
}
