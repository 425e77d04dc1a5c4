package dev.heartwood.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import dev.heartwood.client.Refused;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Plays the steps of {@code support-desk.yaml}, whose heading describes them. */
public final class SupportDesk {
    private static final Pattern REFERENCE = Pattern.compile("[$]([a-z-]+)[.]([a-z_]+)");

    private final Api server;
    private final Map<String, String> tokens = new TreeMap<>();
    private final Map<String, JsonNode> answers = new HashMap<>();

    private SupportDesk(Api server, String ownerKey) {
        this.server = server;
        tokens.put("owner", ownerKey);
    }

    /** Returns the key of each principal in the story. */
    public static Map<String, String> fill(Api server, String ownerKey) throws IOException, InterruptedException {
        SupportDesk desk = new SupportDesk(server, ownerKey);
        desk.answers.put("owner", server.as(ownerKey).get("/v2/whoami"));
        try (InputStream story = requireNonNull(SupportDesk.class.getResourceAsStream("support-desk.yaml"))) {
            JsonNode steps =
                    Api.JSON.valueToTree(new Load(LoadSettings.builder().build()).loadFromInputStream(story));
            for (JsonNode step : steps) {
                desk.play(step);
            }
        }
        return desk.tokens;
    }

    private void play(JsonNode step) throws IOException, InterruptedException {
        Api actor = server.as(requireNonNull(tokens.get(step.path("as").asText())));
        if (step.has("in")) {
            actor = actor.with("X-OML-Workarea", resolve(step.path("in").asText()));
        }
        for (JsonNode item : step.path("each")) {
            ObjectNode body = (ObjectNode) Api.JSON.readTree(resolve(item.toString()));
            JsonNode label = body.remove("id");
            JsonNode answer = send(actor, step, body);
            if (label != null) {
                answers.put(label.asText(), answer);
            }
            if (answer.has("token")) {
                tokens.put(
                        answer.path("principal").asText(), answer.path("token").asText());
            }
        }
        if (step.has("judge")) {
            judgeAll(actor, (ObjectNode) step.path("judge"));
        }
        if (step.has("await")) {
            awaitEmbedding(actor, resolve(step.path("await").asText()));
        }
    }

    private JsonNode send(Api actor, JsonNode step, ObjectNode body) {
        if (step.has("tool")) {
            return call(actor, step.path("tool").asText(), body);
        }
        return step.has("upload")
                ? upload(actor, step.path("upload").asText(), body.path("text").asText())
                : actor.post(resolve(step.path("post").asText()), body);
    }

    private static JsonNode call(Api actor, String tool, ObjectNode arguments) {
        Map<String, Object> params = Map.of("name", tool, "arguments", arguments);
        JsonNode response = actor.with("Accept", "application/json, text/event-stream")
                .call("/mcp", Map.of("jsonrpc", "2.0", "id", 1, "method", "tools/call", "params", params));
        if (response.has("error") || response.at("/result/isError").asBoolean()) {
            throw new LocalFailure("The server refused " + tool + ": " + response);
        }
        return response.at("/result/structuredContent");
    }

    private static JsonNode upload(Api actor, String mediaType, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        JsonNode opened = actor.post(
                "/v1/attachments/uploads",
                Map.of(
                        "media_type",
                        mediaType,
                        "size_bytes",
                        bytes.length,
                        "expected_digest",
                        DigestUtils.sha256Hex(bytes)));
        String route = "/v1/attachments/uploads/" + opened.path("upload_id").asText();
        actor.put(route + "/parts/1", bytes);
        return actor.post(route + "/complete", Map.of());
    }

    private void judgeAll(Api reviewer, ObjectNode verdict) {
        List<JsonNode> verdicts = reviewer.post(
                        "/v2/review/next", Map.of("workarea_id", resolve("$support.workarea_id"), "limit", 200))
                .path("items")
                .valueStream()
                .<JsonNode>map(served -> verdict.deepCopy().set("serve_id", served.path("serve_id")))
                .toList();
        for (JsonNode judged : reviewer.post("/v2/review/verdicts", Map.of("verdicts", verdicts))
                .path("items")) {
            if (judged.has("error")) {
                throw new Refused(judged.path("error"));
            }
        }
    }

    private static void awaitEmbedding(Api author, String dataset) throws InterruptedException {
        while (author.get(dataset).path("state").asText().equals("embedding")) {
            Thread.sleep(100);
        }
    }

    private String resolve(String text) {
        return REFERENCE
                .matcher(text)
                .replaceAll(reference -> requireNonNull(answers.get(reference.group(1)), reference.group())
                        .required(reference.group(2))
                        .asText());
    }
}
