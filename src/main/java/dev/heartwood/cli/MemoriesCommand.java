package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "memories", description = "Inspect, link, demote, move and erase memories.")
final class MemoriesCommand extends ClientCommand {
    private static final int PREVIEW = 60;

    @Command(description = "List memories, newest first.")
    void list(
            @Option(names = "--workarea", paramLabel = "WORKAREA", description = WorkareaNames.HELP) @Nullable
                    String workarea,
            @Option(
                            names = "--state",
                            paramLabel = "STATE",
                            description =
                                    "promoted (the default), superseded, demoted, held, rejected, expired or withdrawn.")
                    @Nullable
                    String state,
            @Option(names = "--own", description = "Your own, in any state.") boolean own,
            @Option(names = "--kind", paramLabel = "KIND", description = "memory, derived_fact or steering.") @Nullable
                    String kind,
            @Option(names = "--claim-key", paramLabel = "KEY", description = "Only this claim.") @Nullable
                    String claimKey,
            @Option(names = "--tag", paramLabel = "TAG", description = "Repeatable.") @Nullable List<String> tags,
            @Option(names = "--since", paramLabel = "TIME", description = "A date, or an RFC 3339 time.") @Nullable
                    String since,
            @Option(names = "--until", paramLabel = "TIME", description = "Likewise.") @Nullable String until,
            @Option(
                            names = "--limit",
                            defaultValue = "50",
                            paramLabel = "N",
                            description = "The most to list (default: 50).")
                    int limit) {
        StringBuilder route = new StringBuilder("/v2/memories"
                + query(scope(workarea)
                        .put("own", own)
                        .put("state", state)
                        .put("kind", kind)
                        .put("claim_key", claimKey)
                        .put("since", since)
                        .put("until", until)));
        if (tags != null) {
            tags.forEach(tag -> route.append("&tag=" + Api.encode(tag)));
        }
        List<JsonNode> found = api().list(route.toString(), Math.max(0, limit) + 1L);
        memoryTable(found.subList(0, Math.min(Math.max(0, limit), found.size())));
        if (found.size() > limit) {
            terminal().note("There are more. Raise --limit to see them.");
        }
    }

    @Command(description = "Show a memory with its approvals, links and attachments.")
    void show(@Parameters(paramLabel = "ARTIFACT_ID") UUID id) {
        JsonNode memory = api().get(route(id));
        terminal().show(memory, () -> {
            ReviewCard.quote(terminal(), memory.path("text"));
            ObjectNode fields =
                    ((ObjectNode) paths().named(memory)).without(List.of("text", "history", "lineage", "attachments"));
            memory.path("history")
                    .valueStream()
                    .filter(version -> version.path("artifact_id").equals(memory.path("artifact_id")))
                    .forEach(version ->
                            fields.put("approved_by", String.join(", ", version.findValuesAsText("reviewer"))));
            terminal().fields(fields.removeIf(value -> value.isNull() || (value.isContainerNode() && value.isEmpty())));
            links(memory.path("lineage"));
        });
    }

    @Command(description = "List the versions of a memory's claim, newest first.")
    void history(@Parameters(paramLabel = "ARTIFACT_ID") UUID id) {
        memoryTable(api().list(route(id) + "/history"));
    }

    @Command(description = "Show what a memory derives from, and what derives from it.")
    void lineage(
            @Parameters(paramLabel = "ARTIFACT_ID") UUID id,
            @Option(
                            names = "--depth",
                            defaultValue = "3",
                            paramLabel = "N",
                            description = "How many links to follow (default: 3).")
                    int depth) {
        JsonNode graph = api().get(route(id) + "/lineage?limit=200&depth=" + depth);
        terminal().show(graph, () -> {
            memoryTable(graph.path("memories").valueStream().toList());
            links(graph.path("links"));
            if (graph.path("truncated").asBoolean()) {
                terminal().note("There are more, further away.");
            }
        });
    }

    @Command(description = "Save a memory's attachment, also while you review it.")
    void attachment(
            @Parameters(paramLabel = "ARTIFACT_ID") UUID id,
            @Parameters(paramLabel = "DIGEST") String digest,
            @Option(
                            names = "--out",
                            required = true,
                            paramLabel = "FILE",
                            description = "A file that does not exist yet.")
                    Path out)
            throws IOException {
        SavedFile.fetch(this, route(id) + "/attachments/" + Api.encode(digest), out, file -> {
            try (InputStream bytes = Files.newInputStream(file)) {
                if (!digest.toLowerCase(Locale.ROOT).endsWith(DigestUtils.sha256Hex(bytes))) {
                    throw new LocalFailure("What arrived does not have that digest. Try again.");
                }
            }
        });
    }

    @Command(description = "Propose an edge between two memories.")
    void link(
            @Parameters(paramLabel = "FROM") UUID from,
            @Parameters(paramLabel = "TO") UUID to,
            @Option(
                            names = "--label",
                            required = true,
                            paramLabel = "LABEL",
                            description = "Such as supports or contradicts.")
                    String label,
            @Option(names = "--note", paramLabel = "TEXT", description = "For the ratifier.") @Nullable String note) {
        ProposalsCommand.announce(
                this,
                api().post(
                                "/v2/claim-edges",
                                body().put("from_artifact_id", from.toString())
                                        .put("to_artifact_id", to.toString())
                                        .put("label", label)
                                        .put("note", note)));
    }

    @Command(description = "Stop serving a memory.")
    void demote(@Parameters(paramLabel = "ARTIFACT_ID") UUID id, @Mixin Act act) {
        report(api().post(route(id) + "/demote", act.body()));
    }

    @Command(name = "tip-override", description = "Serve a once-approved version again.")
    void tipOverride(@Parameters(paramLabel = "ARTIFACT_ID") UUID id, @Mixin Act act) {
        report(api().post(route(id) + "/tip-override", act.body()));
    }

    @Command(description = "Move a claim. Under a stricter policy, it goes back to review.")
    void reassign(
            @Parameters(paramLabel = "ARTIFACT_ID") UUID id,
            @Option(names = "--to", required = true, paramLabel = "WORKAREA", description = WorkareaNames.HELP)
                    String to,
            @Mixin MassAct act)
            throws IOException {
        act.perform(
                this,
                route(id) + "/reassign",
                body().put("workarea_id", workareaId(to)),
                preview -> true,
                this::describe);
    }

    @Command(description = "Erase a memory for good, after a preview.")
    void erase(
            @Parameters(paramLabel = "ARTIFACT_ID") UUID id,
            @Option(names = "--all-versions", description = "Erase every version of its claim.") boolean allVersions,
            @Mixin Erasing erasing)
            throws IOException {
        erasing.erase(this, route(id) + "/erase", body().put("all_versions", allVersions));
    }

    private static String route(UUID id) {
        return "/v2/memories/" + id;
    }

    private void memoryTable(List<JsonNode> memories) {
        terminal()
                .list(
                        memories,
                        List.of("ID", "WORKAREA", "STATE", "VERSION", "AUTHOR", "TEXT"),
                        memory -> List.of(
                                memory.path("artifact_id").asText(),
                                paths().of(memory.path("workarea_id").asText()),
                                memory.path("state").asText(),
                                memory.path("version").asText(""),
                                memory.path("author").asText(),
                                memory.path("retire").asBoolean()
                                        ? "(a retirement)"
                                        : ReviewCard.preview(memory.path("text"), PREVIEW)));
    }

    private void links(JsonNode links) {
        links.forEach(link ->
                terminal().line(String.join(" ", Terminal.cells(link, "from_artifact_id", "label", "to_artifact_id"))));
    }

    private void report(JsonNode change) {
        terminal().show(change, () -> describe(change));
    }

    private void describe(JsonNode change) {
        String verb = change.path("dry_run").asBoolean() ? " would be " : " is now ";
        terminal()
                .line(change.path("artifact_id").asText() + verb
                        + change.path("state").asText() + " in "
                        + paths().of(change.path("workarea_id").asText()) + ".");
        change.path("also_changed")
                .forEach(other -> terminal()
                        .line(other.path("artifact_id").asText() + verb
                                + other.path("state").asText() + "."));
    }
}
