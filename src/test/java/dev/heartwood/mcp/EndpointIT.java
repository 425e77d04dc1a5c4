package dev.heartwood.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.testing.Client;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.ServerTest;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EndpointIT extends ServerTest {
    private static final String PING = Mcp.request("ping", "{}");

    @Test
    void itWantsAKeyAndAFriendlyOrigin() {
        assertThat(new Mcp(anonymous).post(PING).statusCode()).isEqualTo(401);
        assertThat(new Mcp(agent.with("Origin", "http://localhost:6274"))
                        .post(PING)
                        .statusCode())
                .isEqualTo(200);
        for (String origin : List.of("https://example.com", "null", "http://localhost.example.com")) {
            assertThat(Stream.of(anonymous, agent)
                            .map(caller -> new Mcp(caller.with("Origin", origin))
                                    .post(PING)
                                    .statusCode()))
                    .containsOnly(403);
        }
    }

    @Test
    void itIsStatelessAndForgiving() {
        Mcp mcp = new Mcp(agent);

        assertThat(Stream.of("GET", "DELETE")
                        .map(method -> mcp.send(method, "/mcp", HttpRequest.BodyPublishers.noBody())
                                .statusCode()))
                .containsOnly(405);
        assertThat(mcp.post("{\"jsonrpc\": \"2.0\", \"method\": \"notifications/initialized\"}")
                        .statusCode())
                .isEqualTo(202);
        assertThat(mcp.send("POST", "/mcp/", HttpRequest.BodyPublishers.ofString(PING))
                        .statusCode())
                .isEqualTo(200);
        assertThat(new Mcp(agent.with("Accept", "application/json")).post(PING).statusCode())
                .isEqualTo(200);
        assertThat(new Mcp(agent.with("MCP-Protocol-Version", "1999-01-01"))
                        .post(PING)
                        .statusCode())
                .isEqualTo(400);
    }

    @Test
    void noMistakeIsAnsweredWithAStackTraceOrAClassName() {
        Map<String, Integer> mistakes = Map.of(
                "{not json",
                -32700,
                "[" + PING + "]",
                -32600,
                "{\"jsonrpc\": \"2.0\", \"id\": {}, \"method\": \"ping\"}",
                -32600,
                Mcp.request("nothing/here", "{}"),
                -32601,
                Mcp.request("tools/call", "{'name': 'nothing'}"),
                -32602,
                Mcp.request("tools/call", "{'name': 'oml_recall', 'arguments': [1]}"),
                -32602,
                Mcp.request("tools/call", "null"),
                -32602,
                Mcp.request("initialize", "'x'"),
                -32602);

        mistakes.forEach((body, code) -> {
            for (Client era : List.of(
                    agent, agent.with("MCP-Protocol-Version", "2026-07-28").with("Mcp-Method", "tools/call"))) {
                HttpResponse<String> response = new Mcp(era).post(body);
                assertThat(response.statusCode()).isLessThan(500);
                assertThat(response.body()).contains("\"error\"").doesNotContain("java.", "io.model", "Exception");
            }
            assertThat(Client.json(new Mcp(agent).post(body).body())
                            .at("/error/code")
                            .asInt())
                    .as(body)
                    .isEqualTo(code);
        });
    }

    @Test
    void aBodyMayHaveTwoMebibytesWithOrWithoutALength() {
        Mcp mcp = new Mcp(agent);
        Map.of(2 * 1024 * 1024, 200, 2 * 1024 * 1024 + 1, 413).forEach((size, status) -> {
            String body = PING + " ".repeat(size - PING.length());

            assertThat(mcp.post(body).statusCode()).isEqualTo(status);
            assertThat(mcp.send(
                                    "POST",
                                    "/mcp",
                                    HttpRequest.BodyPublishers.ofInputStream(
                                            () -> new ByteArrayInputStream(body.getBytes(UTF_8))))
                            .statusCode())
                    .isEqualTo(status);
        });
    }

    /** The JDK's client sends the headers and the body apart, which is what trips a non-blocking read. */
    @Test
    void thousandsOfRequestsOnKeptConnectionsAreAllAnswered() {
        Mcp mcp = new Mcp(agent);

        assertThat(race(
                        2,
                        client -> IntStream.range(0, 2000)
                                .map(i -> mcp.post(PING).statusCode())
                                .distinct()
                                .boxed()
                                .toList()))
                .containsOnly(List.of(200));
    }
}
