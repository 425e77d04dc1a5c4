package dev.heartwood.evaluation;

import dev.heartwood.access.WorkareaId;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record NewSample(
        WorkareaId workareaId,
        String sampleId,
        @Schema(description = "At most 8 KiB for a check.") String prompt,
        Optional<String> rubric,

        @Schema(minimum = "1", maximum = "100", description = "8 if omitted.")
        Optional<Integer> k,

        @Schema(maxItems = 20) List<Expectation> mustReturn,
        @Schema(maxItems = 20) List<Expectation> mustNotReturn) {}
