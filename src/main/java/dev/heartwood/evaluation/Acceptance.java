package dev.heartwood.evaluation;

import dev.heartwood.access.WorkareaId;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "What is omitted comes from the draft. An omitted list is its `suggested` one.")
public record Acceptance(
        @Schema(description = "The report's workarea if omitted.")
        Optional<WorkareaId> workareaId,

        Optional<String> sampleId,
        Optional<String> prompt,
        Optional<String> rubric,

        @Schema(minimum = "1", maximum = "100", description = "8 if omitted.")
        Optional<Integer> k,

        Optional<List<Expectation>> mustReturn,
        Optional<List<Expectation>> mustNotReturn) {}
