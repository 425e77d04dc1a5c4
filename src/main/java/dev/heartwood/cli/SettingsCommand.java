package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "settings", description = "Show and change the tenant's settings.")
final class SettingsCommand extends ClientCommand {
    static final class Change {
        @Option(
                names = "--webhook-url",
                paramLabel = "URL",
                description = "Where to tell a team that items await review.")
        @Nullable
        String webhookUrl;

        @Option(
                names = "--review-overdue-seconds",
                paramLabel = "N",
                description = "How long an item waits before it is overdue.")
        @Nullable
        Integer overdue;

        @Option(
                names = "--reset",
                split = ",",
                paramLabel = "NAME",
                description = "Put a setting back to its default. For webhook_secret, make a new one.")
        List<String> reset = new ArrayList<>();

        @Option(names = "--reason", paramLabel = "TEXT", description = "Kept with the event.")
        @Nullable
        String reason;

        ObjectNode json() {
            return body().put("webhook_url", webhookUrl)
                    .put("review_overdue_seconds", overdue)
                    .put("reason", reason)
                    .set(
                            "reset",
                            Api.JSON.valueToTree(reset.stream()
                                    .map(name -> name.replace('-', '_'))
                                    .toList()));
        }
    }

    @Command(description = "Show the settings.")
    void show() {
        print(api().get("/v2/settings"));
    }

    @Command(description = "Show what applying would do, and change nothing.")
    void validate(@Mixin Change change) {
        print(api().post("/v2/settings/validate", change.json()));
    }

    @Command(description = "Change settings, all or nothing.")
    void apply(@Mixin Change change) {
        JsonNode applied = api().post("/v2/settings/apply", change.json());
        print(applied);
        if (applied.has("webhook_secret")) {
            terminal().note("The webhook's secret is shown only this once.");
        }
    }
}
