package dev.heartwood.observation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.json.Untrusted;
import dev.heartwood.testing.Client;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class CaptureTest {
    static CaptureInput input(String fields) {
        return Untrusted.bind(
                ((ObjectNode)
                                Client.json(
                                        "{'skillName': 'ferry-desk', 'userFeedback': 'The last ferry leaves at 21:40, not 23:00.', 'confirmedByUser': true}"))
                        .setAll((ObjectNode) Client.json("{" + fields + "}")),
                CaptureInput.class);
    }

    private static Capture capture(String fields) {
        return Capture.prepare(input(fields), Instant.EPOCH);
    }

    @Test
    void identitiesAreOmks() {
        Capture capture = capture("");

        assertThat(List.of(capture.payloadHash(), capture.captureId(), capture.observationId(), capture.capturedAt()))
                .containsExactly(
                        "96e53757871f7a215f592006",
                        "21201f3067278c8fc1a798c3",
                        "3aa8ec5750b42ebb",
                        "1970-01-01T00:00:00.000Z");
    }

    @Test
    void textIsTrimmedAndEscapedAsJavaScriptDoes() {
        Capture capture = capture("'userFeedback': '\\u00a0\\ufeff\\u001f/é\\u007f😀\\n\\u2028e\\u0301\\u001c\\u2003'");

        assertThat(capture.payloadHash())
                .isEqualTo(
                        Omk.hash(
                                "{\"skillName\":\"ferry-desk\",\"userFeedback\":\"\\u001f/é\u007f😀\\n\u2028e\u0301\\u001c\",\"artifactVersion\":\"unknown\"}"));
    }

    @Test
    void aTurnIdentifiesACaptureButAConversationAloneDoesNot() {
        assertThat(capture("'sourceConversationId': 'c'").captureId())
                .isEqualTo(capture("").captureId());
        assertThat(capture("'sourceConversationId': 'c', 'sourceTurnId': 't'").captureId())
                .isEqualTo(Omk.hash("explicit-observation", "mcp", "c", "t"));
        assertThat(capture("'sourceTurnId': 't', 'captureId': 'mine'").captureId())
                .isEqualTo(Omk.hash("explicit-observation", "mcp", "mine"));
    }

    @Test
    void theReviewPathIsEncodedAsEncodeUriComponentDoes() {
        Capture capture = capture("'skillName': 'a b+/é!~*(\\')'");

        assertThat(capture.resultFor(capture, true).reviewPath())
                .isEqualTo("/observe/inbox?skill=a%20b%2B%2F%C3%A9!~*(')");
    }
}
