package dev.heartwood.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.Reply;
import dev.heartwood.testing.ServerTest;
import dev.heartwood.testing.SuiteContainer;
import dev.heartwood.testing.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MonitoringIT extends ServerTest {
    @Test
    void metricsAreGivenOnlyForTheirOwnToken() {
        anonymous.get("/metrics").refused(401, "auth.missing");
        for (Client other : List.of(admin, operator, anonymous.holding("guess"))) {
            other.get("/metrics").refused(401, "auth.invalid");
        }
        anonymous.holding(SuiteContainer.METRICS_TOKEN).get("/v2/whoami").refused(401, "auth.invalid");
    }

    @Test
    void metricsFollowTheQueueTheIndexAndTheRequests() {
        String tenant = "{tenant=\"" + company.id + "\"}";
        String submissions =
                "heartwood_request_duration_seconds_count{method=\"POST\",route=\"/v1/memories\",status=\"202\"}";
        String old = agent.remember("The ferry is blue.");
        await().until(() -> metric(submissions) > 0);
        double before = metric(submissions);
        agent.remember("The ferry is late.");
        TestDatabase.sql("update memory_version set held_since = now() - interval '1 hour' where id = '" + old + "'");

        assertThat(metric("heartwood_review_queue_depth" + tenant)).isEqualTo(2);
        assertThat(metric("heartwood_review_queue_age_seconds" + tenant)).isBetween(3600.0, 3700.0);
        await().until(() -> metric(submissions) > before);

        company.approveAll();
        assertThat(metric("heartwood_review_queue_depth" + tenant)).isZero();
        assertThat(metric("heartwood_review_queue_age_seconds" + tenant)).isZero();
        await().atMost(Duration.ofMinutes(1)).until(() -> metric("heartwood_index_lag_events" + tenant) == 0);
    }

    @Test
    void eachRequestIsLoggedOnceWithNothingThatItsSenderWrote() throws IOException {
        String id = agent.remember("quince");
        String keyId = agent.get("/v2/whoami").ok().path("key_id").asText();

        JsonNode read = logged(agent.get("/v1/memories/" + id));
        assertThat(read.path("tenant_id").asText()).isEqualTo(company.id);
        assertThat(read.path("key_id").asText()).isEqualTo(keyId);
        assertThat(read.required("millis").isIntegralNumber()).isTrue();
        assertThat(summary(read)).isEqualTo("GET /v1/memories/{artifact_id} 200");
        assertThat(summary(logged(agent.post("/v1/memories/recall", Map.of("query", "quince")))))
                .isEqualTo("POST /v1/memories/recall 200");
        assertThat(summary(logged(anonymous.holding("quince").get("/v1/memories?tag=quince"))))
                .isEqualTo("GET /v1/memories 401");
        assertThat(summary(logged(agent.get("/v1/quince")))).isEqualTo("GET /* 404");
        assertThat(summary(logged(agent.raw("QUINCE", "/v1/memories", new byte[0]))))
                .isEqualTo("other /v1/memories 405");
        new Mcp(agent)
                .ok("save_observation", "{'skillName': 'quince', 'userFeedback': 'quince', 'confirmedByUser': true}");

        await().until(() -> SuiteContainer.server()
                .log()
                .lines()
                .anyMatch(line -> line.contains("\"route\":\"/mcp\"") && line.contains(keyId)));
        assertThat(SuiteContainer.server().log().lines())
                .noneMatch(line -> line.matches("(?i).*quince.*"))
                .noneMatch(line ->
                        line.contains(agent.headers().get("Authorization").substring("Bearer ".length())));
    }

    @Test
    void aRefusedBodyLeavesNoStackTraceInTheLog() throws IOException {
        int before = SuiteContainer.server().log().length();

        assertThat(new Mcp(anonymous).post("{}").body()).contains("auth.missing");
        logged(anonymous.post("/v1/memories", "{'text': 'x'}").refused(401, "auth.missing"));
        logged(anonymous.get("/healthz"));

        assertThat(SuiteContainer.server().log().substring(before))
                .doesNotContain("Exception handling request", "The container answered");
    }

    private static double metric(String series) {
        return SuiteContainer.server().metric(series);
    }

    private static JsonNode logged(Reply reply) {
        String id = reply.response().headers().firstValue("X-Request-Id").orElseThrow();
        List<String> lines = await().until(
                        () -> SuiteContainer.server()
                                .log()
                                .lines()
                                .filter(line -> line.contains(id))
                                .toList(),
                        found -> !found.isEmpty());
        assertThat(lines).hasSize(1);
        return Client.json(lines.get(0).substring(lines.get(0).indexOf('{')));
    }

    private static String summary(JsonNode line) {
        return line.path("method").asText() + " " + line.path("route").asText() + " " + line.path("status");
    }
}
