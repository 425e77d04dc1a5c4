package dev.heartwood.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "workareas", description = "Create, arrange, govern and erase workareas.")
final class WorkareasCommand extends ClientCommand {
    @Command(description = "Create a workarea.")
    void create(
            @Parameters(paramLabel = "PATH", description = "Such as support, or support/billing.") String path,
            @Option(
                            names = "--parent",
                            paramLabel = "WORKAREA",
                            description = "Create it here; PATH is then just its name.")
                    Optional<String> parent,
            @Mixin PolicyOptions policy) {
        show(api().post("/v2/workareas", request(path, parent, policy)));
    }

    @Command(description = "Create a workarea unless it exists, and show it.")
    void ensure(
            @Parameters(paramLabel = "PATH", description = "Such as support, or support/billing.") String path,
            @Option(names = "--parent", paramLabel = "WORKAREA", description = "Look here; PATH is then just its name.")
                    Optional<String> parent,
            @Mixin PolicyOptions policy) {
        show(api().post("/v2/workareas:ensure", request(path, parent, policy)));
    }

    @Command(description = "Show a workarea and its policy.")
    void show(@Parameters(paramLabel = "WORKAREA", description = WorkareaNames.HELP) String workarea) {
        show(api().get(route(workarea)));
    }

    @Command(description = "List the workareas that you may read.")
    void list(@Option(names = "--private", description = "Include the private ones.") boolean withPrivate) {
        List<JsonNode> workareas = api().list("/v2/workareas?include_private=" + withPrivate);
        paths().learn(workareas);
        Function<JsonNode, String> path =
                workarea -> paths().of(workarea.path("workarea_id").asText());
        terminal()
                .list(
                        workareas.stream().sorted(Comparator.comparing(path)).toList(),
                        List.of("PATH", "ID", "STATUS", "POLICY"),
                        workarea -> List.of(
                                path.apply(workarea),
                                workarea.path("workarea_id").asText(),
                                workarea.path("status").asText(),
                                describe(workarea.path("policy"))));
    }

    @Command(description = "Change a workarea's policy. If others inherit the change, you see a preview first.")
    void policy(
            @Parameters(paramLabel = "WORKAREA", description = WorkareaNames.HELP) String workarea,
            @Mixin PolicyOptions policy,
            @Option(
                            names = "--inherit",
                            split = ",",
                            paramLabel = "FIELD",
                            description = "Stop setting a field, such as approvals.")
                    @Nullable
                    List<String> inherit,
            @Mixin MassAct act)
            throws IOException {
        ObjectNode request = policy.json();
        if (inherit != null) {
            inherit.forEach(field -> request.withArray("inherit").add(field.replace('-', '_')));
        }
        if (request.isEmpty()) {
            show(workarea);
            return;
        }
        act.perform(
                this,
                route(workarea) + "/policy",
                request,
                preview -> preview.path("policies_changed").asInt() > 1
                        || (api().get(route(workarea)).at("/policy/private").asBoolean()
                                && !preview.at("/workarea/policy/private").asBoolean()),
                this::report);
    }

    @Command(description = "Move a workarea with its subtree, after a preview.")
    void reparent(
            @Parameters(paramLabel = "WORKAREA", description = WorkareaNames.HELP) String workarea,
            @Option(names = "--to", required = true, paramLabel = "WORKAREA", description = "The new parent.")
                    String parent,
            @Mixin MassAct act)
            throws IOException {
        act.perform(
                this,
                route(workarea) + "/reparent",
                body().put("parent_id", workareaId(parent)),
                preview -> true,
                this::report);
    }

    @Command(description = "Erase a subtree for good: its memories, its names and the observations that cite it.")
    void erase(
            @Parameters(paramLabel = "WORKAREA", description = WorkareaNames.HELP) String workarea,
            @Mixin Erasing erasing)
            throws IOException {
        erasing.erase(this, route(workarea) + "/erase", body());
    }

    @Command(description = "Propose the next step up the ladder. Another person ratifies it.")
    void transition(
            @Parameters(paramLabel = "WORKAREA", description = WorkareaNames.HELP) String workarea,
            @Option(names = "--to", required = true, paramLabel = "STATUS", description = "committed or validated.")
                    String to,
            @Option(names = "--note", paramLabel = "TEXT", description = "For the ratifier.") @Nullable String note) {
        ProposalsCommand.announce(
                this,
                api().post(
                                route(workarea) + "/transitions",
                                body().put("to", to).put("note", note)));
    }

    @Command(description = "Propose an edge to another workarea.")
    void link(
            @Parameters(paramLabel = "FROM", description = WorkareaNames.HELP) String from,
            @Parameters(paramLabel = "TO") String to,
            @Option(names = "--label", required = true, paramLabel = "LABEL", description = "Such as depends_on.")
                    String label,
            @Option(names = "--note", paramLabel = "TEXT", description = "For the ratifier.") @Nullable String note) {
        ProposalsCommand.announce(
                this,
                api().post(
                                route(from) + "/edges",
                                body().put("to_workarea_id", workareaId(to))
                                        .put("label", label)
                                        .put("note", note)));
    }

    @Command(description = "List a workarea's ratified edges.")
    void edges(@Parameters(paramLabel = "WORKAREA", description = WorkareaNames.HELP) String workarea) {
        ProposalsCommand.table(this, api().list(route(workarea) + "/edges"));
    }

    private String route(String workarea) {
        return "/v2/workareas/" + workareaId(workarea);
    }

    private ObjectNode request(String path, Optional<String> parent, PolicyOptions policy) {
        int slash = parent.isPresent() ? -1 : path.lastIndexOf('/');
        return body().put("name", path.substring(slash + 1))
                .put("parent_id", workareaId(parent.orElse("/" + path.substring(0, slash + 1))))
                .set("policy", policy.json());
    }

    private void show(JsonNode workarea) {
        terminal()
                .show(
                        workarea,
                        () -> terminal()
                                .fields(body().put(
                                                "path",
                                                paths().of(workarea.path("workarea_id")
                                                        .asText()))
                                        .<ObjectNode>setAll(workarea.<ObjectNode>deepCopy()
                                                .retain("workarea_id", "status", "created_at"))
                                        .put("policy", describe(workarea.path("policy")))
                                        .put(
                                                "set_here",
                                                workarea.path("own_policy")
                                                        .propertyStream()
                                                        .map(Map.Entry::getKey)
                                                        .collect(joining(", ")))));
    }

    private void report(JsonNode reshaped) {
        JsonNode workarea = reshaped.path("workarea");
        terminal()
                .line((reshaped.path("dry_run").asBoolean() ? "It would be " : "It is now ")
                        + (workarea.has("parent_id")
                                ? "under "
                                        + paths().of(workarea.path("parent_id").asText())
                                : "the root")
                        + ", with " + describe(workarea.path("policy")) + ".");
        terminal()
                .line("Workareas in the subtree: %s. With a changed policy: %s. Memories served from them: %s."
                        .formatted(
                                reshaped.path("workareas"),
                                reshaped.path("policies_changed"),
                                reshaped.path("served_memories")));
    }

    private static String describe(JsonNode policy) {
        List<String> parts = new ArrayList<>(List.of(
                policy.path("approvals") + (policy.path("approvals").asInt() == 1 ? " approval" : " approvals")));
        Stream.of("non_human_reviewers", "private", "shared_down")
                .filter(field -> policy.path(field).asBoolean())
                .forEach(parts::add);
        if (policy.path("held_expiry_seconds").asInt() > 0) {
            parts.add("expiry after " + policy.path("held_expiry_seconds") + " s");
        }
        if (!policy.path("vocabulary_mode").asText().equals("annotate")) {
            parts.add("vocabulary mode " + policy.path("vocabulary_mode").asText());
        }
        return String.join(", ", parts);
    }
}
