package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import dev.heartwood.client.Refused;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets people name a workarea by its path from the root, such as {@code support/billing}, or by its id. */
final class WorkareaNames {
    static final String HELP = "A workarea's path, such as main or support/billing; / for the root; or its id.";

    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private WorkareaNames() {}

    /** A key that cannot read the root starts its paths with the name of a workarea that it is granted. */
    static String resolve(Api api, String path) {
        if (ID.matcher(path).matches()) {
            return path;
        }
        if (path.isBlank()) {
            throw new LocalFailure("The workarea's name is empty. The root is /.");
        }
        Deque<String> names = new ArrayDeque<>(
                Stream.of(path.split("/")).filter(name -> !name.isEmpty()).toList());
        JsonNode me = api.get("/v2/whoami");
        String id = me.has("root_workarea_id")
                ? me.path("root_workarea_id").asText()
                : granted(api, me, names.poll(), path);
        for (String name : names) {
            id = only(api.list("/v2/workareas?parent_id=" + id + "&name=" + Api.encode(name)), path);
        }
        return id;
    }

    /** As {@link #resolve}, but a bare name is first looked for beneath the key's default workarea. */
    static String resolveForAgent(Api api, String path) {
        JsonNode home = api.get("/v2/whoami").path("default_workarea_id");
        List<JsonNode> children = home.isTextual() && !path.isBlank()
                ? api.list("/v2/workareas?parent_id=" + home.asText() + "&name=" + Api.encode(path))
                : List.of();
        return children.isEmpty() ? resolve(api, path) : only(children, path);
    }

    private static String granted(Api api, JsonNode me, @Nullable String name, String path) {
        List<String> granted = me.path("grants").findValuesAsText("workarea_id");
        List<JsonNode> named = name == null ? List.of() : api.list("/v2/workareas?name=" + Api.encode(name));
        return only(
                named.stream()
                        .filter(workarea ->
                                granted.contains(workarea.path("workarea_id").asText()))
                        .toList(),
                path);
    }

    private static String only(List<JsonNode> found, String path) {
        if (found.size() > 1) {
            throw new LocalFailure(
                    "Several workareas match " + path + ". Give the id from `heartwood workareas list`.");
        }
        if (found.isEmpty()) {
            throw Refused.notFound("This key sees no workarea " + path + ". See `heartwood workareas list`.");
        }
        return found.get(0).path("workarea_id").asText();
    }
}
