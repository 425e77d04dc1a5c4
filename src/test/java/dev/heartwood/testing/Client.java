package dev.heartwood.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.codec.digest.DigestUtils;

/** One caller of the running server. Bodies are JSON in which single quotes may stand for double ones. */
public record Client(String url, Contract contract, Map<String, String> headers) {
    public static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public static Client anonymous(String url) {
        return new Client(
                url,
                new Contract(json(exchange(HttpRequest.newBuilder(URI.create(url + "/openapi")))
                        .body())),
                Map.of());
    }

    public static JsonNode json(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new AssertionError("Not JSON: " + text, e);
        }
    }

    public Client with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Client(url, contract, more);
    }

    public Client holding(String token) {
        return with("Authorization", "Bearer " + token);
    }

    public Client in(String workarea) {
        return with("X-OML-Workarea", workarea);
    }

    public Client once(String idempotencyKey) {
        return with("Idempotency-Key", idempotencyKey);
    }

    public Reply get(String path) {
        return send("GET", path, HttpRequest.BodyPublishers.noBody(), Optional.empty());
    }

    public Reply post(String path, Object body) {
        JsonNode tree = body instanceof String text ? json(text) : JSON.valueToTree(body);
        return send("POST", path, HttpRequest.BodyPublishers.ofString(tree.toString()), Optional.of(tree));
    }

    /** Sends the bytes as they are. */
    public Reply raw(String method, String path, byte[] body) {
        return send(method, path, HttpRequest.BodyPublishers.ofByteArray(body), Optional.empty());
    }

    public Reply raw(String path, String body) {
        return raw("POST", path, body.getBytes(UTF_8));
    }

    public HttpResponse<byte[]> download(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path));
        headers.forEach(request::setHeader);
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                .join();
    }

    public String keyId() {
        return get("/v2/whoami").ok().path("key_id").asText();
    }

    public String token() {
        return headers.get("Authorization").substring("Bearer ".length());
    }

    /** Opens an upload, and returns its route. */
    public String openUpload(byte[] file) {
        return "/v1/attachments/uploads/"
                + post(
                                "/v1/attachments/uploads",
                                Map.of(
                                        "media_type",
                                        "text/html",
                                        "size_bytes",
                                        file.length,
                                        "expected_digest",
                                        DigestUtils.sha256Hex(file)))
                        .expect(201)
                        .path("upload_id")
                        .asText();
    }

    /** Returns the file's digest. */
    public String upload(byte[] file) {
        String route = openUpload(file);
        raw("PUT", route + "/parts/1", file).ok();
        return raw(route + "/complete", "").ok().path("digest").asText();
    }

    /** Every event that the caller may see. */
    public List<JsonNode> events() {
        return all("/v2/events?limit=200");
    }

    /** The items of a list, to its end. */
    public List<JsonNode> all(String path) {
        return pages(path).stream()
                .flatMap(page -> page.path("items").valueStream())
                .toList();
    }

    /** The tail of events has no last page, so it ends at an empty one. */
    public List<JsonNode> pages(String path) {
        List<JsonNode> pages = new ArrayList<>();
        for (JsonNode page = get(path).ok(); ; ) {
            pages.add(page);
            if (!page.hasNonNull("next_cursor")
                    || (path.startsWith("/v2/events") && page.path("items").isEmpty())) {
                return pages;
            }
            page = get(path + (path.contains("?") ? "&" : "?") + "cursor="
                            + page.path("next_cursor").asText())
                    .ok();
        }
    }

    /** Waits for the export, and returns its bundle's route. */
    public String export(Object request) {
        String route = "/v2/exports/"
                + post("/v2/exports", request).expect(202).path("export_id").asText();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> get(route).ok().path("state").asText().equals("done"));
        return route + "/bundle";
    }

    public List<String> lines(String path) {
        return new String(download(path).body(), UTF_8).lines().toList();
    }

    /** Returns the new version's id. */
    public String submit(Object submission) {
        return post("/v1/memories", submission).expect(202).path("artifact_id").asText();
    }

    public String remember(String text) {
        return submit(Map.of("text", text));
    }

    public String supersede(String id, Object replacement) {
        return post("/v1/memories/" + id + "/supersede", replacement)
                .expect(202)
                .path("artifact_id")
                .asText();
    }

    public JsonNode memory(String id) {
        return get("/v1/memories/" + id).ok();
    }

    public List<String> list(String query) {
        return ids(get("/v1/memories" + query).ok().path("items"));
    }

    public JsonNode recall(Object request) {
        return post("/v1/memories/recall", request).ok();
    }

    public List<String> hits(Object request) {
        return ids(recall(request).path("hits"));
    }

    public List<String> find(String query) {
        return hits(Map.of("query", query));
    }

    public JsonNode next(String workarea, int limit) {
        return post("/v2/review/next", Map.of("workarea_id", workarea, "limit", limit))
                .ok()
                .path("items");
    }

    /** Returns the verdict's item in the answer. */
    public JsonNode judge(String serve, String verdict) {
        return post(
                        "/v2/review/verdicts",
                        "{'verdicts': [{'serve_id': '%s', 'verdict': '%s', 'reason': 'As I see it.'}]}"
                                .formatted(serve, verdict))
                .ok()
                .at("/items/0");
    }

    /** The artifact ids of memories, or of items that hold one. */
    public static List<String> ids(JsonNode items) {
        return items.valueStream()
                .map(item -> (item.has("memory") ? item.path("memory") : item)
                        .path("artifact_id")
                        .asText())
                .toList();
    }

    /** Posts to a route that the OpenAPI document leaves out. */
    public Reply undocumented(String path, Object body) {
        return unchecked(
                "POST",
                path,
                HttpRequest.BodyPublishers.ofString(JSON.valueToTree(body).toString()));
    }

    public Reply send(String method, String path, HttpRequest.BodyPublisher body, Optional<JsonNode> sent) {
        Reply reply = unchecked(method, path, body);
        contract.check(method, path, sent, reply);
        return reply;
    }

    /** Sends the text as it is, and checks nothing. */
    public HttpResponse<String> exchange(String method, String path, String body) {
        return start(
                        method,
                        path,
                        body.isEmpty()
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(body))
                .join();
    }

    /** Does not wait for the answer, and checks nothing. */
    public CompletableFuture<HttpResponse<String>> start(String method, String path, HttpRequest.BodyPublisher body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .method(method, body)
                .header("Content-Type", "application/json");
        headers.forEach(request::setHeader);
        return start(request);
    }

    private Reply unchecked(String method, String path, HttpRequest.BodyPublisher body) {
        HttpResponse<String> response = start(method, path, body).join();
        return new Reply(response.statusCode(), json(response.body()), response);
    }

    private static CompletableFuture<HttpResponse<String>> start(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.timeout(Duration.ofMinutes(2)).build(), HttpResponse.BodyHandlers.ofString());
    }

    static HttpResponse<String> exchange(HttpRequest.Builder request) {
        return start(request).join();
    }
}
