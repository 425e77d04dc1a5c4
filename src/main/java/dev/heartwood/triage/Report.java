package dev.heartwood.triage;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.observation.Assessment;
import dev.heartwood.observation.database.ReportState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description =
                "One principal's observation, as far as it is shared with one workarea's reviewers, or with nobody.")
public record Report(
        UUID id,

        @Schema(description = "OMK's id. Two principals who report the same words have the same one.")
        String observationId,

        String reporter,
        @Schema(description = "Absent if it is not shared.") Optional<WorkareaId> workareaId,
        String skillName,
        String artifactVersion,
        String userFeedback,

        @Schema(description = "The last 20 captures, and the last 20 before the verdict, oldest first.")
        List<Captured> evidence,

        @Schema(description = "The memories that the wrong answer used, as far as the caller may read them.")
        List<ArtifactId> memoryIds,

        int occurrences,
        Instant firstSeen,
        Instant lastSeen,
        ReportState state,

        @Schema(description = "The last verdict that a person gave on /v2.")
        Optional<HumanVerdict> review,

        @Schema(description = "Reports on one page with the same value say much the same.")
        Optional<UUID> groupId) {
    public record Captured(
            String captureId, String payloadHash, Instant capturedAt, Optional<String> evidenceSnippet) {}

    public record HumanVerdict(Assessment verdict, String by, Instant reviewedAt, Optional<String> note) {}
}
