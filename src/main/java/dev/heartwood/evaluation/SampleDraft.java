package dev.heartwood.evaluation;

import dev.heartwood.access.WorkareaId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A proposed sample. A reporter's draft is its own until a person calls the report a real issue.")
public record SampleDraft(
        UUID id,
        @Schema(description = "OMK's id.") String draftId,
        UUID reportId,
        String observationId,
        Optional<WorkareaId> workareaId,
        String author,
        Instant createdAt,
        String sampleId,
        String prompt,
        Optional<String> rubric,
        DraftState state,

        @Schema(description = "The report's corrections that stand, and the versions that they replace.")
        Suggestion suggested) {
    public enum DraftState {
        ACCEPTABLE,
        UNREVIEWED,
        REVERSED,
        ACCEPTED
    }

    public record Suggestion(List<Expected> mustReturn, List<Expected> mustNotReturn) {}
}
