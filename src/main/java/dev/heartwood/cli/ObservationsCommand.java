package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "observations", description = "Triage, correct and erase users' reports.")
final class ObservationsCommand extends ClientCommand {
    private static final int PREVIEW = 70;

    @Command(
            description =
                    "List your own reports and those shared with you, newest first. Similar ones have the same group.")
    void list(
            @Option(names = "--workarea", paramLabel = "WORKAREA") @Nullable String workarea,
            @Option(names = "--skill", paramLabel = "NAME") @Nullable String skill,
            @Option(
                            names = "--state",
                            paramLabel = "STATE",
                            description = "open, needs_more_context, real_issue or not_issue.")
                    @Nullable
                    String state) {
        List<JsonNode> reports = api().list("/v2/observations"
                + query(scope(workarea).put("skill", skill).put("state", state)));
        Map<JsonNode, Integer> groups = new HashMap<>();
        reports.forEach(report -> groups.putIfAbsent(group(report), groups.size() + 1));
        terminal()
                .list(
                        reports,
                        List.of("ID", "GROUP", "STATE", "REPORTER", "TIMES", "FEEDBACK"),
                        report -> List.of(
                                report.path("id").asText(),
                                String.valueOf(groups.get(group(report))),
                                report.path("state").asText(),
                                report.path("reporter").asText(),
                                report.path("occurrences").asText(),
                                ReviewCard.preview(report.path("user_feedback"), PREVIEW)));
    }

    @Command(description = "Show a report beside its likely culprits and similar reports.")
    void show(@Parameters(paramLabel = "ID") String id) {
        JsonNode triaged = api().get(route(id, ""));
        terminal().show(triaged, () -> {
            JsonNode report = triaged.path("report");
            terminal()
                    .fields(paths().named(report.<ObjectNode>deepCopy()
                            .without(List.of("user_feedback", "evidence", "memory_ids"))));
            terminal().line("Feedback:");
            ReviewCard.quote(terminal(), report.path("user_feedback"));
            report.path("evidence").findValues("evidence_snippet").stream()
                    .distinct()
                    .forEach(snippet -> {
                        terminal().line("Evidence:");
                        ReviewCard.quote(terminal(), snippet);
                    });
            triaged.path("suspects")
                    .forEach(suspect -> memory(
                            suspect.path("cited").asBoolean() ? "Named by the report" : "Recalled for it",
                            suspect.path("memory")));
            triaged.path("corrections").forEach(correction -> memory("Correction", correction));
            triaged.path("similar")
                    .forEach(other -> terminal()
                            .line("~ similar " + other.at("/report/id").asText() + ": "
                                    + ReviewCard.preview(other.at("/report/user_feedback"), PREVIEW)));
        });
    }

    @Command(description = "Show your own report to a workarea's reviewers.")
    void share(
            @Parameters(paramLabel = "ID") String id,
            @Option(names = "--workarea", required = true, paramLabel = "WORKAREA") String workarea,
            @Option(
                            names = "--memory",
                            split = ",",
                            paramLabel = "ARTIFACT_ID",
                            description = "The memories that the wrong answer used.")
                    @Nullable
                    List<UUID> memories) {
        JsonNode shared =
                api().post(route(id, "/share"), scope(workarea).set("memory_ids", Api.JSON.valueToTree(memories)));
        say(shared, "Shared as " + shared.path("id").asText() + ".");
    }

    @Command(description = "Give your verdict on a report.")
    void review(
            @Parameters(paramLabel = "ID") String id,
            @Parameters(paramLabel = "VERDICT", description = "real_issue, not_issue or needs_more_context.")
                    String verdict,
            @Option(names = "--note", paramLabel = "TEXT", description = "The reporter sees it.") @Nullable
                    String note) {
        JsonNode report =
                api().post(route(id, "/review"), body().put("verdict", verdict).put("note", note));
        say(report, "The report is now " + report.path("state").asText() + ".");
    }

    static final class Correcting {
        @Option(
                names = "--supersedes",
                paramLabel = "ARTIFACT_ID",
                description = "The wrong memory. Without it, the correction is a new one.")
        @Nullable
        String supersedes;

        @Option(
                names = "--text",
                paramLabel = "TEXT",
                description = "In place of the reporter's words. You can then not approve it.")
        @Nullable
        String text;

        @Option(names = "--retire", description = "Ask for the wrong memory to be demoted, with nothing in its place.")
        boolean retire;

        @Option(names = "--claim-key", paramLabel = "KEY")
        @Nullable
        String claimKey;

        @Option(
                names = "--workarea",
                paramLabel = "WORKAREA",
                description = "For a new memory; the report's by default.")
        @Nullable
        String workarea;

        @Option(names = "--term", paramLabel = "PREFIX:name")
        List<String> terms = new ArrayList<>();

        @Option(names = "--accept-no-reviewer", description = "Submit it even if nobody would be left to approve it.")
        boolean acceptNoReviewer;

        @Option(names = "--dry-run", description = "Show what would happen, and change nothing.")
        boolean dryRun;
    }

    @Command(description = "Submit a held correction of a real issue, in its reporter's name.")
    void correct(@Parameters(paramLabel = "ID") String id, @Mixin Correcting options) {
        JsonNode correction = api().post(
                        route(id, "/correct"),
                        scope(options.workarea)
                                .put("supersedes", options.supersedes)
                                .put("text", options.text)
                                .put("retire", options.retire)
                                .put("claim_key", options.claimKey)
                                .put("accept_no_reviewer", options.acceptNoReviewer)
                                .put("dry_run", options.dryRun)
                                .set("terms", Api.JSON.valueToTree(options.terms)));
        say(
                correction,
                (options.dryRun
                                ? "Would hold it"
                                : "Held " + correction.at("/memory/artifact_id").asText())
                        + " for review. Its authors: " + Terminal.cell(correction.path("authors")) + "."
                        + (correction.path("reviewable").asBoolean()
                                ? ""
                                : " Too few other reviewers could approve it."));
    }

    @Command(description = "Erase an observation, with its verdicts, drafts and samples, for good.")
    void erase(
            @Parameters(paramLabel = "ID") String id,
            @Option(names = "--principal", paramLabel = "NAME", description = "Whose it is, if it is not in your list.")
                    @Nullable
                    String principal,
            @Mixin Erasing erasing)
            throws IOException {
        erasing.erase(this, route(id, "/erase"), body().put("principal", principal));
    }

    private void memory(String heading, JsonNode memory) {
        terminal()
                .line(heading + ", " + memory.path("state").asText() + " "
                        + memory.path("artifact_id").asText() + ":");
        ReviewCard.quote(terminal(), memory.path("text"));
    }

    private static JsonNode group(JsonNode report) {
        return report.path(report.hasNonNull("group_id") ? "group_id" : "id");
    }

    private static String route(String id, String act) {
        return "/v2/observations/" + Api.encode(id) + act;
    }
}
