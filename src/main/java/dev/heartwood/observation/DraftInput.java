package dev.heartwood.observation;

import java.util.Optional;

@CamelCase
public record DraftInput(
        String observationId,
        String prompt,
        Optional<String> rubric,
        Optional<String> sampleId,
        Optional<String> draftId) {
    public DraftInput {
        observationId = Observation.checkedId(observationId);
        prompt = Omk.text("prompt", prompt, 16_000);
        rubric = Omk.text("rubric", rubric, 8000);
        sampleId = Omk.text("sampleId", sampleId, 200);
        draftId = Omk.text("draftId", draftId, 512);
    }
}
