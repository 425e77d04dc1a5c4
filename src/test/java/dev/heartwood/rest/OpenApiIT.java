package dev.heartwood.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.ServerTest;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Every other test checks its exchanges against the document. These show that the check can fail. */
class OpenApiIT extends ServerTest {
    @Test
    void theDocumentRejectsAMemoryThatTheServerWouldNotSend() {
        ObjectNode real = (ObjectNode) agent.memory(agent.remember("x"));
        JsonNode schema = Client.json("{'$ref': '#/components/schemas/Memory'}");

        assertThat(anonymous.contract().violations(schema, real)).isEmpty();
        assertThat(List.<JsonNode>of(
                        real.deepCopy().without("author"),
                        real.deepCopy().put("state", "HELD"),
                        real.deepCopy().put("artifact_id", "one"),
                        real.deepCopy().put("created_at", "today"),
                        real.deepCopy().putNull("thread"),
                        real.deepCopy().put("extra", 1)))
                .allSatisfy(altered -> assertThat(anonymous.contract().violations(schema, altered))
                        .isNotEmpty());
    }

    @Test
    void healthIsOpen() {
        assertThat(anonymous.get("/healthz").ok().path("status").asText()).isEqualTo("ok");
        assertThat(anonymous.get("/readyz").ok().path("status").asText()).isEqualTo("ready");
    }
}
