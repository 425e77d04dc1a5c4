package dev.heartwood.access;

import dev.heartwood.problem.Require;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description =
                "Why something is removed. With `dry_run`, the answer shows what would happen and nothing changes.")
public record Removal(Optional<String> reason, boolean dryRun) {
    public Removal {
        reason = Require.reason(reason);
    }
}
