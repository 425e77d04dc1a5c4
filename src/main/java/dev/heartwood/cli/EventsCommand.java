package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "events", description = "Print the events that you may see, oldest first.")
final class EventsCommand extends ClientCommand implements Runnable {
    private static final int PAGE = 200;
    private static final int WAIT_SECONDS = 25;

    @Option(names = "--workarea", paramLabel = "WORKAREA", description = WorkareaNames.HELP)
    @Nullable
    String workarea;

    @Option(
            names = "--cursor",
            paramLabel = "CURSOR",
            description = "Only what came after an earlier run, which printed this.")
    @Nullable
    String cursor;

    @Option(
            names = {"-f", "--follow"},
            description = "Wait for more, until Ctrl-C. With --json, each page is a line.")
    boolean follow;

    @Override
    public void run() {
        String route = "/v2/events?limit=" + PAGE + (follow ? "&wait=" + WAIT_SECONDS : "")
                + (workarea == null ? "" : "&workarea_id=" + workareaId(workarea));
        ObjectNode all = body();
        JsonNode page;
        do {
            page = patientApi().get(route + (cursor == null ? "" : "&cursor=" + Api.encode(cursor)));
            cursor = page.path("next_cursor").asText();
            JsonNode events = page.path("items");
            if (terminal().json() && !follow) {
                events.forEach(all.withArray("items")::add);
            } else if (!events.isEmpty()) {
                terminal().show(page, () -> events.forEach(this::line));
            }
        } while (follow ? !terminal().isClosed() : page.path("items").size() == PAGE);
        terminal()
                .show(all.put("next_cursor", cursor), () -> terminal().note("To go on from here: --cursor " + cursor));
    }

    private void line(JsonNode event) {
        terminal()
                .line("%s  %-19s  %s"
                        .formatted(
                                Terminal.cell(event.path("at")),
                                event.path("type").asText(),
                                String.join(
                                        "  ",
                                        Terminal.cells(
                                                paths().named(event.<ObjectNode>deepCopy()
                                                        .without("facts")),
                                                "subject_id",
                                                "actor",
                                                "workarea_id",
                                                "reason")))
                        .stripTrailing());
    }
}
