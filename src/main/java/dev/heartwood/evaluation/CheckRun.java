package dev.heartwood.evaluation;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.memory.ArtifactId;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record CheckRun(
        int passed,
        int failed,
        @Schema(description = "Every check, oldest first.") List<CheckResult> items) {
    public record CheckResult(
            SampleId id,
            String sampleId,
            WorkareaId workareaId,
            String prompt,
            boolean passed,

            @Schema(description = "Of `must_return`, what recall did not return.")
            List<Expected> missing,

            @Schema(description = "Of `must_not_return`, what recall returned.")
            List<Expected> unwanted,

            @Schema(description = "The steering, and then the hits.")
            List<ArtifactId> returned) {}
}
