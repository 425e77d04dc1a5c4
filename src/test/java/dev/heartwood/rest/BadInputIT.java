package dev.heartwood.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.testing.Reply;
import dev.heartwood.testing.ServerTest;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BadInputIT extends ServerTest {
    private static final int MIB = 1024 * 1024;

    @Test
    void aBadFieldIsNamed() {
        """
        text | {}
        text | {"text": null}
        text | {"text": "  "}
        text | {"text": 5}
        text | {"text": ["x"]}
        text | {"text": "a\\u0000b"}
        text | {"text": "a\\ud800b"}
        workarea_id | {"text": "x", "workarea_id": "y"}
        kind | {"text": "x", "kind": "rumour"}
        kind | {"text": "x", "kind": 0}
        kind | {"text": "x", "kind": "0"}
        tags | {"text": "x", "tags": "one"}
        tags | {"text": "x", "tags": ["\\u0000"]}
        tags[1] | {"text": "x", "tags": ["a", null]}
        metadata | {"text": "x", "metadata": [1]}
        metadata | {"text": "x", "metadata": {"a": {"\\u0000": 1}}}
        metadata | {"text": "x", "metadata": {"a": ["\\udc00"]}}
        metadata | {"text": "x", "metadata": {"a": 1e999999999}}
        derives_from[0] | {"text": "x", "derives_from": ["1-1-1-1-1"]}
        derives_from[0] | {"text": "x", "derives_from": [{}]}
        occurred_at | {"text": "x", "occurred_at": "yesterday"}
        occurred_at | {"text": "x", "occurred_at": "2026-05-08T10:00:00"}
        occurred_at | {"text": "x", "occurred_at": "+99999-01-01"}
        occurred_at | {"text": "x", "occurred_at": 1700000000}
        valid_until | {"text": "x", "valid_from": "2026-01-02", "valid_until": "2026-01-01"}
        body | {"text": "x", "text": "y"}
        body | {"text": "x"} trailing
        body | {"text": "x"
        body | [{"text": "x"}]
        body | null
        body | {"text": "x", "metadata": {"a": 1e99999999999}}
        """.lines()
                .map(line -> line.split(" [|] ", 2))
                .forEach(example -> agent.raw("/v1/memories", example[1]).invalid(example[0]));

        agent.raw("POST", "/v1/memories", new byte[] {'{', '"', (byte) 0xff, '"', ':', '1', '}'})
                .invalid("body");
        assertThat(agent.list("?own=true")).isEmpty();
    }

    @Test
    void aBadParameterIsNamed() {
        Map.of(
                        "limit=0",
                        "limit",
                        "limit=201",
                        "limit",
                        "limit=many",
                        "limit",
                        "limit=99999999999",
                        "limit",
                        "own=maybe",
                        "own",
                        "state=lost",
                        "state",
                        "since=soon",
                        "since",
                        "cursor=abc",
                        "cursor",
                        "tags=a",
                        "tags",
                        "kind=memory&kind=steering",
                        "kind")
                .forEach((query, field) -> agent.get("/v1/memories?" + query).invalid(field));
        Stream.of("", "null", "1.5", "true")
                .forEach(value -> agent.get("/v1/memories?limit=" + value).invalid("limit"));
        agent.get("/v1/memories?claim_key=%00").invalid("claim_key");
        agent.get("/v1/memories/not-an-id").invalid("artifact_id");
        agent.post("/v1/memories/recall", "{'query': 'x', 'k': 101}").invalid("k");
        agent.post("/v1/memories/recall", "{'query': 'x', 'k': 1.5}").invalid("k");
        agent.once("k".repeat(300)).post("/v1/memories", "{'text': 'x'}").invalid("Idempotency-Key");
    }

    @Test
    void inputAtALimitIsAcceptedAndPastItIsRefused() {
        agent.remember("é".repeat(MIB / 2));
        tooLarge(agent.post("/v1/memories", Map.of("text", "é".repeat(MIB / 2) + "x")));

        agent.find(IntStream.range(0, 2000)
                .mapToObj(i -> "w" + i)
                .collect(joining(" "))
                .substring(0, 8192));
        tooLarge(agent.post("/v1/memories/recall", Map.of("query", "x".repeat(8193))));

        agent.submit(Map.of("text", "x", "metadata", Map.of("a", "x".repeat(16 * 1024 - 8))));
        tooLarge(agent.post("/v1/memories", Map.of("text", "x", "metadata", Map.of("a", "x".repeat(16 * 1024 - 7)))));

        agent.post("/v1/memories:batch", Map.of("items", Collections.nCopies(1000, Map.of("text", "x"))))
                .ok();
        tooLarge(agent.post("/v1/memories:batch", Map.of("items", Collections.nCopies(1001, Map.of("text", "x")))));

        IntFunction<String> nested =
                levels -> "{\"text\": \"x\", \"metadata\": " + "{\"a\":".repeat(levels - 1) + "1" + "}".repeat(levels);
        agent.memory(agent.raw("/v1/memories", nested.apply(32))
                .expect(202)
                .path("artifact_id")
                .asText());
        agent.raw("/v1/memories", nested.apply(33)).invalid("body");
    }

    @Test
    void aBodyPastItsLimitIsRefusedWithOrWithoutALength() {
        byte[] body = ("{\"text\": \"x\"}" + " ".repeat(16 * MIB)).getBytes(UTF_8);

        agent.raw("POST", "/v1/memories", Arrays.copyOf(body, 16 * MIB)).expect(202);
        tooLarge(agent.raw("POST", "/v1/memories", body));
        tooLarge(agent.send(
                "POST",
                "/v1/memories",
                HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)),
                Optional.empty()));
    }

    @Test
    void mistakesInHttpAreProblemsToo() {
        agent.get("/v1/nowhere").refused(404, "access.not_found");
        assertThat(agent.raw("DELETE", "/v1/memories", new byte[0])
                        .refused(405, "request.method_not_allowed")
                        .response()
                        .headers()
                        .firstValue("Allow")
                        .orElseThrow())
                .contains("POST");
        agent.with("Content-Type", "text/plain")
                .post("/v1/memories", "{'text': 'x'}")
                .refused(415, "request.unsupported_media_type");
        agent.with("Accept", "text/html").get("/v1/memories").refused(406, "request.not_acceptable");
        agent.with("Content-Type", "not a type")
                .post("/v1/memories", "{'text': 'x'}")
                .refused(400, "request.validation");
        agent.with("Accept", ";;;=").get("/v1/memories").refused(400, "request.validation");
    }

    private static void tooLarge(Reply reply) {
        reply.refused(413, "request.payload_too_large");
    }
}
