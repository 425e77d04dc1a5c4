package dev.heartwood.diagnosis;

import dev.heartwood.access.WorkareaId;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "Something that is stuck or soon will be, and what to do about it.")
public record Trouble(
        TroubleKind kind,

        @Schema(description = "Whether it stops something now.")
        boolean blocking,

        Optional<WorkareaId> workareaId,
        String detail,
        String remedy) {
    public enum TroubleKind {
        NO_ELIGIBLE_REVIEWER,
        NO_ELIGIBLE_RATIFIER,
        HELD_IN_FROZEN,
        REVIEW_OVERDUE,
        KEY_EXPIRING,
        WEBHOOK_FAILING,
        QUOTA_LOW
    }
}
