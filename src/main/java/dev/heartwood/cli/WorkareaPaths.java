package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.heartwood.client.Api;
import dev.heartwood.client.Refused;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Shows workareas by their paths, as far up as the key can read. */
final class WorkareaPaths {
    private static final Set<String> FIELDS =
            Set.of("workarea_id", "default_workarea_id", "parent_id", "deny", "denial", "denials");

    private static final Set<String> AUTHORS = Set.of("metadata", "mapping");

    private final Api api;
    private final Map<String, Optional<JsonNode>> known = new HashMap<>();

    WorkareaPaths(Api api) {
        this.api = api;
    }

    void learn(List<JsonNode> workareas) {
        workareas.forEach(workarea -> known.put(workarea.path("workarea_id").asText(), Optional.of(workarea)));
    }

    /** The id itself, if the key cannot read that workarea. */
    String of(String id) {
        return find(id).map(workarea -> {
                    if (!workarea.has("parent_id")) {
                        return "/";
                    }
                    String parent = workarea.path("parent_id").asText();
                    return (find(parent).filter(above -> above.has("parent_id")).isPresent() ? of(parent) + "/" : "")
                            + workarea.path("name").asText();
                })
                .orElse(id);
    }

    boolean isBeneath(String id, String ancestor) {
        return find(id).map(workarea -> workarea.path("parent_id").textValue())
                .filter(parent -> parent.equals(ancestor) || isBeneath(parent, ancestor))
                .isPresent();
    }

    /** A copy for people to read. Metadata and an import's mapping are their authors', and stay as they are. */
    JsonNode named(JsonNode answer) {
        return named(answer, false);
    }

    private JsonNode named(JsonNode node, boolean isWorkarea) {
        if (node.isArray()) {
            return Api.JSON
                    .createArrayNode()
                    .addAll(node.valueStream()
                            .map(item -> named(item, isWorkarea))
                            .toList());
        }
        if (node.isObject()) {
            ObjectNode copy = Api.JSON.createObjectNode();
            node.forEachEntry((name, value) ->
                    copy.set(name, AUTHORS.contains(name) ? value : named(value, FIELDS.contains(name))));
            return copy;
        }
        return isWorkarea ? TextNode.valueOf(of(node.asText())) : node;
    }

    private Optional<JsonNode> find(String id) {
        return known.computeIfAbsent(id, unknown -> {
            try {
                return Optional.of(api.get("/v2/workareas/" + id));
            } catch (Refused unreadable) {
                if (unreadable.isTemporary()) {
                    throw unreadable;
                }
                return Optional.empty();
            }
        });
    }
}
