package dev.heartwood.access;

import dev.heartwood.problem.Require;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "Names each of a key's grants of this role on this workarea.")
public record GrantLift(Role role, WorkareaId workareaId, Optional<String> reason, boolean dryRun) {
    public GrantLift {
        reason = Require.reason(reason);
    }
}
