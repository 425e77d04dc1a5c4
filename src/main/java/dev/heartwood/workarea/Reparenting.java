package dev.heartwood.workarea;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.problem.Require;
import java.util.Optional;

public record Reparenting(WorkareaId parentId, Optional<String> reason, boolean dryRun) {
    public Reparenting {
        reason = Require.reason(reason);
    }
}
