package dev.heartwood.rest.v1;

import dev.heartwood.memory.Memory;
import dev.heartwood.problem.Problem;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "One item for each submission, in order.")
public record BatchAnswer(List<BatchResult> items) {
    @Schema(description = "Either `memory` or `error`.")
    public record BatchResult(Optional<Memory> memory, Optional<Problem> error) {}
}
