package dev.heartwood.proposal;

import dev.heartwood.access.WorkareaId;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "An edge says how two workareas relate. It grants nothing and changes no recall.")
public record NewWorkareaEdge(
        WorkareaId toWorkareaId,
        @Schema(description = "Such as depends_on.") String label,
        Optional<String> note) {}
