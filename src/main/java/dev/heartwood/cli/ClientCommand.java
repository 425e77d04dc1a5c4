package dev.heartwood.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;

/** A command that calls {@code /v2}. */
abstract class ClientCommand {
    @ParentCommand
    Heartwood heartwood;

    private @Nullable Api api;
    private @Nullable WorkareaPaths paths;

    Api api() {
        if (api == null) {
            try {
                api = heartwood.api();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return api;
    }

    /** For long work, whose requests must be safe to repeat. */
    Api patientApi() {
        return patient(api());
    }

    Api patient(Api server) {
        return server.patient(
                seconds -> terminal().note("The server is busy or down. Trying again in " + seconds + " s ..."));
    }

    Terminal terminal() {
        return heartwood.terminal();
    }

    /** A request's body. What is put in it as null counts as absent. */
    static ObjectNode body() {
        return Api.JSON.createObjectNode();
    }

    String workareaId(String name) {
        return WorkareaNames.resolve(api(), name);
    }

    /** A body that names the workarea, if one is given. */
    ObjectNode scope(@Nullable String workarea) {
        return body().put("workarea_id", workarea == null ? null : workareaId(workarea));
    }

    /** The fields that are not null, as a query with its question mark. */
    static String query(ObjectNode fields) {
        String query = fields.propertyStream()
                .filter(field -> !field.getValue().isNull())
                .map(field -> field.getKey() + "=" + Api.encode(field.getValue().asText()))
                .collect(joining("&"));
        return query.isEmpty() ? "" : "?" + query;
    }

    WorkareaPaths paths() {
        if (paths == null) {
            paths = new WorkareaPaths(patientApi());
        }
        return paths;
    }

    /** Prints an answer's fields, with workareas by their paths. */
    void print(JsonNode answer) {
        terminal().show(answer, () -> terminal().fields(paths().named(answer)));
    }

    /** Prints an answer as one sentence. */
    void say(JsonNode answer, String sentence) {
        terminal().show(answer, () -> terminal().line(sentence));
    }

    /** {@code columns} are like {@code "HELD BY:held_by"}. */
    void table(List<JsonNode> items, String... columns) {
        List<String[]> split =
                Stream.of(columns).map(column -> column.split(":", 2)).toList();
        terminal()
                .list(
                        items,
                        split.stream().map(column -> column[0]).toList(),
                        item -> Terminal.cells(
                                paths().named(item),
                                split.stream().map(column -> column[1]).toArray(String[]::new)));
    }
}
