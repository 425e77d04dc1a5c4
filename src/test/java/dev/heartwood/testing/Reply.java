package dev.heartwood.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.http.HttpResponse;
import java.util.Optional;

/** An HTTP answer. */
public record Reply(int status, JsonNode body, HttpResponse<String> response) {
    public JsonNode expect(int expected) {
        assertThat(status).as(response.body()).isEqualTo(expected);
        return body;
    }

    public JsonNode ok() {
        return expect(200);
    }

    public Reply refused(int expectedStatus, String code) {
        assertThat(expect(expectedStatus).path("code").asText())
                .as(response.body())
                .isEqualTo(code);
        return this;
    }

    public void invalid(String field) {
        refused(400, "request.validation");
        assertThat(body.path("field").asText()).isEqualTo(field);
        assertThat(body.path("detail").asText()).contains(field);
    }

    public boolean replayed() {
        return response.headers().firstValue("Idempotency-Replay").equals(Optional.of("true"));
    }

    /** The status and body, less what differs between any two requests. */
    public String appearance() {
        return status + " " + body.<ObjectNode>deepCopy().without("request_id");
    }
}
