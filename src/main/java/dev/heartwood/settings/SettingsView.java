package dev.heartwood.settings;

import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record SettingsView(
        Optional<String> webhookUrl,

        @Schema(description = "Signs the webhook. It is shown once, by the `apply` that makes it.")
        Optional<String> webhookSecret,

        int reviewOverdueSeconds,

        @Schema(description = "Why the last delivery failed, while it is being retried.")
        Optional<String> webhookFailure,

        @Schema(description = "What this request changed, or would change.")
        List<SettingsChange.Setting> changed) {}
