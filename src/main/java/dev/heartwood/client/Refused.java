package dev.heartwood.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/** The server answered with a problem. */
public final class Refused extends RuntimeException {
    private final transient JsonNode problem;

    public Refused(JsonNode problem) {
        super(problem.path("detail").asText() + " (" + problem.path("code").asText() + ")");
        this.problem = problem;
    }

    /** For a name that the server's own lists do not have. */
    public static Refused notFound(String detail) {
        return new Refused(Api.JSON.valueToTree(Map.of("status", 404, "code", "access.not_found", "detail", detail)));
    }

    public JsonNode problem() {
        return problem;
    }

    public boolean is(String code) {
        return problem.path("code").asText().equals(code);
    }

    /** Whether the server was only busy or down, which says nothing of what was asked for. */
    public boolean isTemporary() {
        return isTemporary(problem.path("status").asInt());
    }

    static boolean isTemporary(int status) {
        return status == 429 || status == 503;
    }
}
