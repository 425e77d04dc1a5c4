package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "overview", description = "Show what awaits you, and since when.")
final class OverviewCommand extends ClientCommand implements Runnable {
    @Override
    public void run() {
        JsonNode overview = api().get("/v2/overview");
        terminal().show(overview, () -> {
            List<List<String>> rows = new ArrayList<>(List.of(List.of("WAITING", "COUNT", "SINCE")));
            overview.at("/queue/workareas")
                    .forEach(queued -> rows.add(row(
                            "memories in "
                                    + paths().named(queued).path("workarea_id").asText(),
                            queued)));
            rows.addAll(List.of(
                    row("memories in all", overview.path("queue")),
                    row("reports", overview.path("reports")),
                    row("proposals", overview.path("proposals"))));
            terminal().align(rows);
        });
    }

    private static List<String> row(String what, JsonNode waiting) {
        return List.of(what, waiting.path("count").asText(), Terminal.cell(waiting.path("oldest_since")));
    }
}
