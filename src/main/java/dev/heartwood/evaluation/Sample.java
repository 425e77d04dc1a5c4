package dev.heartwood.evaluation;

import dev.heartwood.access.WorkareaId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A prompt that a person has accepted for evaluation. With any expectation, it is a check.")
public record Sample(
        SampleId id,

        @Schema(description = "Its name in an export, unique in its workarea.")
        String sampleId,

        WorkareaId workareaId,
        String prompt,
        Optional<String> rubric,
        String provenance,

        @Schema(description = "How many hits a check asks recall for.")
        int k,

        List<Expected> mustReturn,
        List<Expected> mustNotReturn,
        String acceptedBy,
        Instant createdAt,
        Optional<UUID> reportId) {}
