package dev.heartwood.settings;

import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "Sets the fields given, and leaves the others as they are.")
public record SettingsChange(
        @Schema(description = "On a host that the operator allows.")
        Optional<String> webhookUrl,

        @Schema(minimum = "1", description = "How long an item waits before it counts as overdue: a day by default.")
        Optional<Integer> reviewOverdueSeconds,

        @Schema(description = "Settings to put back to their defaults. For `webhook_secret`, that is a new one.")
        List<Setting> reset,

        Optional<String> reason) {
    public enum Setting {
        WEBHOOK_URL,
        WEBHOOK_SECRET,
        REVIEW_OVERDUE_SECONDS
    }

    public SettingsChange {
        webhookUrl = webhookUrl.map(url -> Require.text("webhook_url", url.strip(), 2 * Require.KIB));
        reviewOverdueSeconds = reviewOverdueSeconds.map(
                seconds -> Require.between("review_overdue_seconds", seconds, 1, Integer.MAX_VALUE));
        reset = List.copyOf(reset);
        reason = Require.reason(reason);
        if ((webhookUrl.isPresent() && reset.contains(Setting.WEBHOOK_URL))
                || (reviewOverdueSeconds.isPresent() && reset.contains(Setting.REVIEW_OVERDUE_SECONDS))) {
            throw Refusal.invalid("reset", "cannot name a setting that is also set.");
        }
    }
}
