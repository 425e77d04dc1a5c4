package dev.heartwood.tool;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.json.Json;
import dev.heartwood.problem.Problem;

/** An object for programs, and text that a model can use without it. */
public record ToolResult(ObjectNode structured, String text, boolean error) {
    static ToolResult of(Object value, String text) {
        return new ToolResult(Json.tree(value), text, false);
    }

    static ToolResult withJson(String summary, Object value) {
        return of(value, summary + "\n" + Json.text(value));
    }

    static ToolResult refused(Problem problem) {
        return new ToolResult(Json.tree(problem), problem.code() + ": " + problem.detail(), true);
    }
}
