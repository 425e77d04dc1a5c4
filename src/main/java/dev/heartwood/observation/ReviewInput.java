package dev.heartwood.observation;

import java.util.Optional;

@CamelCase
public record ReviewInput(String observationId, Assessment verdict, Optional<String> note) {
    public ReviewInput {
        observationId = Observation.checkedId(observationId);
        note = Omk.text("note", note, 500);
    }
}
