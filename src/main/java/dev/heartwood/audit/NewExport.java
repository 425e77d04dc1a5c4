package dev.heartwood.audit;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.problem.Refusal;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record NewExport(
        Export.ExportKind kind,

        @Schema(
                description =
                        "Only the memories of this subtree, private workareas included. The chain is always whole.")
        Optional<WorkareaId> workareaId) {
    public NewExport {
        if (kind == Export.ExportKind.CHAIN && workareaId.isPresent()) {
            throw Refusal.invalid("workarea_id", "cannot narrow a chain, which verifies only whole. Leave it out.");
        }
    }
}
