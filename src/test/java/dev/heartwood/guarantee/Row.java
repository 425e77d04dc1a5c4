package dev.heartwood.guarantee;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Contract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A line of {@code operations.txt}. For a tool, the path is its name. */
record Row(String marks, String method, String path, String body) {
    static final String TOOL = "TOOL";
    private static final String WORKAREA = "X-OML-Workarea";

    static List<Row> all() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/dev/heartwood/guarantee/operations.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> (line + " ").split(" ", 4))
                .map(words -> new Row(words[0], words[1], words[2], words[3].strip()))
                .toList();
    }

    /** The same for a row and for its route in the OpenAPI document. */
    static String signature(String method, String path) {
        return method + " " + path.replaceAll("[?].*", "").replaceAll("[<{]\\w+[>}]", "*");
    }

    String signature() {
        return signature(method, path);
    }

    boolean isTool() {
        return method.equals(TOOL);
    }

    boolean isOpen() {
        return marks.startsWith("=");
    }

    /** Its description in the OpenAPI document. A tool has none. */
    JsonNode operation(Contract contract) {
        return contract.routes().stream()
                .filter(route -> signature(route.method(), route.path()).equals(signature()))
                .map(Contract.Route::operation)
                .findFirst()
                .orElse(Client.JSON.missingNode());
    }

    /** What its request names, in its path, its body or the header for a workarea. */
    List<String> things(Contract contract) {
        return Scene.thingsIn(path + body + (takesWorkarea(contract) ? "<workarea>" : ""));
    }

    Request request(Contract contract, Scene scene) {
        return new Request(
                method,
                scene.fill(path),
                takesWorkarea(contract) ? Map.of(WORKAREA, scene.get("workarea")) : Map.of(),
                body.isEmpty() ? "" : Client.json(scene.fill(body)).toString());
    }

    /** The first who may call it. */
    Client caller(Cast cast) {
        return cast.roles.get(Math.max(0, marks.indexOf('+')));
    }

    private boolean takesWorkarea(Contract contract) {
        return operation(contract).path("parameters").findValuesAsText("name").contains(WORKAREA);
    }

    @Override
    public String toString() {
        return method + " " + path;
    }
}
