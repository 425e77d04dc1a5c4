package dev.heartwood.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.ServerTest;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.net.http.HttpRequest;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

/** The SDK's own clients, one for each era. */
class OfficialClientIT extends ServerTest {
    @Test
    void theClientThatInitializesGoesRoundBothLoops() {
        HttpClientStreamableHttpTransport transport = HttpClientStreamableHttpTransport.builder(agent.url())
                .endpoint(agent.url() + "/mcp")
                .jsonMapper(Sdk.JSON)
                .requestBuilder(HttpRequest.newBuilder()
                        .header("Authorization", agent.headers().get("Authorization")))
                .build();
        try (McpSyncClient client = McpClient.sync(transport)
                .jsonSchemaValidator(Sdk.LEFT_TO_THE_TOOL)
                .build()) {
            client.initialize();

            assertThat(client.listTools().tools()).hasSize(15);
            assertThat(client.readResource(client.listResources().resources().get(0))
                            .contents()
                            .get(0)
                            .mimeType())
                    .isEqualTo("text/html;profile=mcp-app");
            goRound((tool, arguments) -> client.callTool(McpSchema.CallToolRequest.builder(tool)
                            .arguments(arguments)
                            .build())
                    .structuredContent());
        }
    }

    @Test
    void theClientThatDiscoversGoesRoundBothLoops() {
        var client = modern(agent);

        assertThat(client.discover().supportedVersions()).contains("2026-07-28");
        assertThat(client.listTools().list().tools()).hasSize(15);
        goRound((tool, arguments) ->
                client.tool(tool).arguments(arguments).call().structuredContent());
    }

    @Test
    void theNewEraFiltersAndRefusesAsTheOldDoes() {
        var client = modern(company.key("{'principal': 'reader', 'held_by': 'agent', 'roles': ['reader']}"));

        assertThat(client.listTools().list().tools())
                .extracting(tool -> tool.name())
                .containsExactly("oml_recall", "oml_workarea_info", "oml_graph", "oml_events_tail", "oml_vocab");
        assertThat(client.listTools().list().cacheScope().name()).isEqualTo("PRIVATE");
        assertThat(client.tool(modern(agent).listTools().list().tools().stream()
                                .filter(tool -> tool.name().equals("oml_remember"))
                                .findFirst()
                                .orElseThrow())
                        .arguments(Map.of("text", "x"))
                        .call()
                        .isError())
                .isTrue();
    }

    private static io.modelcontextprotocol.modern.client.McpSyncClient modern(Client caller) {
        HttpClientMcpTransport transport = HttpClientMcpTransport.builder(caller.url() + "/mcp")
                .jsonMapper(Sdk.JSON)
                .requestCustomizer((request, headers, context) -> reactor.core.publisher.Mono.fromRunnable(
                        () -> caller.headers().forEach(headers::set)))
                .build();
        return io.modelcontextprotocol.modern.client.McpClient.sync(transport)
                .jsonMapper(Sdk.JSON)
                .clientInfo(io.modelcontextprotocol.modern.McpSchema.Implementation.builder("test", "1")
                        .build())
                .build();
    }

    private void goRound(BiFunction<String, Map<String, Object>, Object> client) {
        BiFunction<String, Map<String, Object>, JsonNode> call = client.andThen(Client.JSON::valueToTree);
        String id = call.apply("oml_remember", Map.of("text", "Refunds are accepted for 30 days."))
                .path("artifact_id")
                .asText();
        assertThat(call.apply("oml_recall", Map.of("query", "Can I get my money back?"))
                        .required("hits"))
                .isEmpty();
        company.approve(id);
        assertThat(Client.ids(call.apply("oml_recall", Map.of("query", "Can I get my money back?"))
                        .path("hits")))
                .containsExactly(id);

        String observation = call.apply(
                        "save_observation",
                        Map.of("skillName", "desk", "userFeedback", "It is 14 days.", "confirmedByUser", true))
                .path("observationId")
                .asText();
        assertThat(call.apply(
                                "record_observation_review",
                                Map.of("observationId", observation, "verdict", "real_issue"))
                        .has("review"))
                .isTrue();
        JsonNode draft = call.apply(
                "draft_sample_from_observation", Map.of("observationId", observation, "prompt", "How long do I have?"));
        assertThat(draft.path("status").asText()).isEqualTo("draft");
        assertThat(draft.at("/sourceEvidence/0/payloadHash").asText()).matches("[0-9a-f]{24}");
    }
}
