package dev.heartwood.workarea;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.heartwood.memory.TermMode;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "The review policy in force in a workarea.")
public record Policy(
        int approvals,
        boolean nonHumanReviewers,
        @Schema(description = "0 for never.") int heldExpirySeconds,
        @JsonProperty("private") boolean isPrivate,
        boolean sharedDown,
        TermMode vocabularyMode) {
    static final Policy DEFAULT = new Policy(1, false, 0, false, false, TermMode.ANNOTATE);

    /** The policy of a child that sets {@code own}. */
    Policy inheritedWith(OwnPolicy own) {
        boolean hidden = own.isPrivate().orElse(isPrivate);
        return new Policy(
                own.approvals().orElse(approvals),
                own.nonHumanReviewers().orElse(nonHumanReviewers),
                own.heldExpirySeconds().orElse(heldExpirySeconds),
                hidden,
                own.sharedDown().orElse(false) && !hidden,
                own.vocabularyMode().orElse(vocabularyMode));
    }

    /** Whether a version could be approved here with less. */
    public boolean approvesWithLessThan(Policy other) {
        return approvals < other.approvals || (nonHumanReviewers && !other.nonHumanReviewers);
    }

    boolean loosens(Policy other) {
        return approvesWithLessThan(other)
                || longestWait() > other.longestWait()
                || (other.isPrivate && !isPrivate)
                || (sharedDown && !other.sharedDown)
                || (other.vocabularyMode == TermMode.REQUIRE && vocabularyMode != TermMode.REQUIRE);
    }

    private long longestWait() {
        return heldExpirySeconds == 0 ? Long.MAX_VALUE : heldExpirySeconds;
    }
}
