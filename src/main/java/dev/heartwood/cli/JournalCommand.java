package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "journal", description = "Look back through the journal, and have the server check its chain.")
final class JournalCommand extends ClientCommand {
    private static final String VERIFICATION = "/v2/journal/verification";

    @Command(description = "List the newest events that you may see.")
    void list(
            @Option(names = "--workarea", paramLabel = "WORKAREA", description = WorkareaNames.HELP) @Nullable
                    String workarea,
            @Option(names = "--type", paramLabel = "TYPE", description = "Such as key.revoked, or key.") @Nullable
                    String type,
            @Option(names = "--actor", paramLabel = "NAME", description = "Only this principal's acts.") @Nullable
                    String actor,
            @Option(names = "--subject", paramLabel = "ID", description = "Only what happened to this.")
                    Optional<UUID> subject,
            @Option(names = "--limit", defaultValue = "50", paramLabel = "N", description = "How many (default: 50).")
                    int limit) {
        String route = "/v2/journal"
                + query(scope(workarea)
                        .put("type", type)
                        .put("actor", actor)
                        .put("subject_id", subject.map(UUID::toString).orElse(null)));
        table(
                api().list(route, limit).stream().limit(Math.max(0, limit)).toList(),
                "AT:at",
                "TYPE:type",
                "SUBJECT:subject_id",
                "ACTOR:actor",
                "WORKAREA:workarea_id",
                "REASON:reason");
    }

    @Command(description = "Have the server check every hash and signed checkpoint. Exits 1 if one is wrong.")
    int verify() {
        JsonNode stretch = api().get(VERIFICATION);
        ObjectNode whole = stretch.<ObjectNode>deepCopy().without("next_cursor");
        long events = whole.path("through_seq").asLong();
        try (Progress progress = new Progress(terminal())) {
            while (stretch.has("next_cursor")) {
                stretch = patientApi()
                        .get(VERIFICATION + "?cursor="
                                + Api.encode(stretch.path("next_cursor").asText()));
                extend(whole, stretch);
                progress.show("Checking", events - stretch.path("from_seq").asLong() + 1, events);
            }
        }
        JsonNode fault = whole.path("fault");
        say(
                whole,
                fault.isObject()
                        ? "The journal is broken at event " + fault.path("seq") + ". "
                                + fault.path("detail").asText()
                        : "The chain is whole. Events: %d. Checkpoints: %s. Signed through event: %s."
                                .formatted(
                                        events,
                                        whole.path("checkpoints"),
                                        whole.path("signed_seq").asText("none yet")));
        return fault.isObject() ? 1 : 0;
    }

    private static void extend(ObjectNode whole, JsonNode earlier) {
        whole.set("from_seq", earlier.path("from_seq"));
        whole.put(
                "checkpoints",
                whole.path("checkpoints").asLong() + earlier.path("checkpoints").asLong());
        for (String field : new String[] {"signed_seq", "fault"}) {
            if (earlier.has(field)) {
                whole.putIfAbsent(field, earlier.get(field));
            }
        }
    }
}
