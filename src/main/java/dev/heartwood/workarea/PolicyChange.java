package dev.heartwood.workarea;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.heartwood.json.Json;
import dev.heartwood.memory.TermMode;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "Sets the fields given, and leaves the others as they are.")
public record PolicyChange(
        Optional<Integer> approvals,
        Optional<Boolean> nonHumanReviewers,
        Optional<Integer> heldExpirySeconds,
        @JsonProperty("private") Optional<Boolean> isPrivate,
        Optional<Boolean> sharedDown,
        Optional<TermMode> vocabularyMode,

        @Schema(description = "Fields that the workarea is to stop setting.")
        List<PolicyField> inherit,

        Optional<String> reason,
        boolean dryRun) {
    public enum PolicyField {
        APPROVALS,
        NON_HUMAN_REVIEWERS,
        HELD_EXPIRY_SECONDS,
        PRIVATE,
        SHARED_DOWN,
        VOCABULARY_MODE
    }

    public PolicyChange {
        inherit = List.copyOf(inherit);
        reason = Require.reason(reason);
    }

    OwnPolicy appliedTo(OwnPolicy own) {
        return new OwnPolicy(
                field(PolicyField.APPROVALS, approvals, own.approvals()),
                field(PolicyField.NON_HUMAN_REVIEWERS, nonHumanReviewers, own.nonHumanReviewers()),
                field(PolicyField.HELD_EXPIRY_SECONDS, heldExpirySeconds, own.heldExpirySeconds()),
                field(PolicyField.PRIVATE, isPrivate, own.isPrivate()),
                field(PolicyField.SHARED_DOWN, sharedDown, own.sharedDown()),
                field(PolicyField.VOCABULARY_MODE, vocabularyMode, own.vocabularyMode()));
    }

    private <T> Optional<T> field(PolicyField name, Optional<T> given, Optional<T> before) {
        if (!inherit.contains(name)) {
            return given.or(() -> before);
        }
        if (given.isPresent()) {
            throw Refusal.invalid(Json.name(name), "cannot be both set and inherited.");
        }
        return Optional.empty();
    }
}
