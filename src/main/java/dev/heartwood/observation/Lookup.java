package dev.heartwood.observation;

import java.util.Optional;

/** Names an observation, and may propose a sample for the card to show. */
@CamelCase
public record Lookup(String observationId, Optional<String> candidatePrompt, Optional<String> candidateRubric) {
    public Lookup {
        observationId = Observation.checkedId(observationId);
        candidatePrompt = Omk.text("candidatePrompt", candidatePrompt, 16_000);
        candidateRubric = Omk.text("candidateRubric", candidateRubric, 8000);
    }
}
