package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import java.util.List;
import java.util.Map;

/** Submits what a SKOS file holds, in batches, and reports what became of it. */
record SkosImport(Api api, Terminal terminal) {
    private static final int BATCH = 500;

    /** {@code vocabulary} is its route. Returns whether nothing was refused. */
    boolean run(String vocabulary, SkosReader skos) {
        skos.remarks().forEach(terminal::note);
        ObjectNode report = ClientCommand.body().put("submitted", 0).put("unchanged", 0);
        report.putArray("refused");
        submit(vocabulary + "/terms:batch", skos.terms(), "name", report);
        submit(vocabulary + "/mappings:batch", skos.mappings(), "subject", report);
        terminal.show(report, () -> {
            report.path("refused")
                    .forEach(refusal ->
                            terminal.line("Refused " + refusal.path("term").asText() + ": "
                                    + refusal.at("/error/detail").asText()));
            terminal.line("Held for review: %s. Unchanged: %s. Refused: %d."
                    .formatted(
                            report.path("submitted"),
                            report.path("unchanged"),
                            report.path("refused").size()));
        });
        return report.path("refused").isEmpty();
    }

    private void submit(String route, List<ObjectNode> items, String nameField, ObjectNode report) {
        Progress progress = new Progress(terminal);
        for (int from = 0; from < items.size(); from += BATCH) {
            progress.show("Sent " + from + " of " + items.size());
            JsonNode results = api.post(
                            route, Map.of("items", items.subList(from, Math.min(items.size(), from + BATCH))))
                    .path("items");
            for (int i = 0; i < results.size(); i++) {
                JsonNode result = results.get(i);
                String count = result.path("changed").asBoolean() ? "submitted" : "unchanged";
                if (result.has("error")) {
                    report.withArray("refused")
                            .addObject()
                            .put("term", items.get(from + i).path(nameField).asText())
                            .set("error", result.get("error"));
                } else {
                    report.put(count, report.path(count).asInt() + 1);
                }
            }
        }
    }
}
