package dev.heartwood.audit;

import dev.heartwood.access.WorkareaId;
import java.time.Instant;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record Export(
        ExportId exportId,
        ExportKind kind,
        ExportState state,
        WorkareaId workareaId,
        Instant createdAt,
        Instant expiresAt,

        @Schema(description = "Once done, the last event that it covers.")
        Optional<Long> seq,

        @Schema(description = "Once done, how many memories it covers.")
        Optional<Long> memories) {
    public enum ExportKind {
        CHAIN,
        EVIDENCE,
        MEMORIES
    }

    public enum ExportState {
        RUNNING,
        DONE,
        FAILED
    }
}
