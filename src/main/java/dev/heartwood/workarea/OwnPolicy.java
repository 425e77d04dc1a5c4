package dev.heartwood.workarea;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.heartwood.memory.TermMode;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "What a workarea sets itself. It inherits the rest, except `shared_down`.")
public record OwnPolicy(
        @Schema(minimum = "1", maximum = "10", description = "How many different principals must approve.")
        Optional<Integer> approvals,

        @Schema(
                description =
                        "Whether an agent's or a service's verdict counts. It never does on steering or on a version with findings.")
        Optional<Boolean> nonHumanReviewers,

        @Schema(minimum = "0", description = "How long a version stays held before it expires; 0 for ever.")
        Optional<Integer> heldExpirySeconds,

        @JsonProperty("private")
        @Schema(description = "Recalled, listed and queued for review only as the exact target.")
        Optional<Boolean> isPrivate,

        @Schema(description = "Its own served memories join the recall of everything beneath it.")
        Optional<Boolean> sharedDown,

        Optional<TermMode> vocabularyMode) {
    static final OwnPolicy NOTHING = new OwnPolicy(
            Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

    public OwnPolicy {
        approvals = approvals.map(number -> Require.between("approvals", number, 1, 10));
        heldExpirySeconds =
                heldExpirySeconds.map(seconds -> Require.between("held_expiry_seconds", seconds, 0, Integer.MAX_VALUE));
    }

    /** {@code result} is the policy that this would put in force. */
    void requireCoherent(Policy result) {
        if (sharedDown.orElse(false) && result.isPrivate()) {
            throw Refusal.invalid("shared_down", "cannot be on in a private workarea. Turn one of the two off.");
        }
    }
}
