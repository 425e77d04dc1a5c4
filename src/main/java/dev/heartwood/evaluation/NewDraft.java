package dev.heartwood.evaluation;

import dev.heartwood.problem.Require;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record NewDraft(
        @Schema(description = "A report's `id`, or OMK's id for its observation.")
        String observationId,

        String prompt,
        Optional<String> rubric,
        Optional<String> sampleId) {
    public NewDraft {
        prompt = Require.text("prompt", prompt, 64 * Require.KIB);
        rubric = rubric.filter(text -> !text.isBlank());
        sampleId = sampleId.map(id -> Require.label("sample_id", id));
    }
}
