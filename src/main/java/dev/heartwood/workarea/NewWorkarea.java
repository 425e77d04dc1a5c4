package dev.heartwood.workarea;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record NewWorkarea(
        @Schema(description = "Unique among its siblings, without a slash.")
        String name,

        WorkareaId parentId,
        Optional<OwnPolicy> policy) {
    public NewWorkarea {
        name = Require.name("name", name);
        if (name.contains("/")) {
            throw Refusal.invalid("name", "must not contain a slash, which separates the names in a path.");
        }
    }

    OwnPolicy ownPolicy() {
        return policy.orElse(OwnPolicy.NOTHING);
    }
}
