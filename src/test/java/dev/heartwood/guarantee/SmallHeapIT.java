package dev.heartwood.guarantee;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.launcher.Launcher;
import dev.heartwood.launcher.LauncherTest;
import dev.heartwood.launcher.Ports;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Company;
import dev.heartwood.testing.Feedback;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A server with the least heap that the docs allow. It ends if it runs out, so one process must outlive all of this. */
class SmallHeapIT extends LauncherTest {
    private static final int MIB = 1 << 20;
    private static final int AT_ONCE = 24;
    private static final String RECALL = "{\"query\": \"ferry\", \"k\": 100, \"include_own_held\": true}";

    @Test
    void whatIsPastALimitIsRefusedAndWhatIsWithinTakesTurns() throws IOException {
        Launcher heartwood =
                new Launcher(temp.resolve("data"), Map.of("HEARTWOOD_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xmx512m"));
        server = heartwood.serve(Ports.free());
        ProcessHandle jvm = server.children().findFirst().orElseThrow();
        Company company = new Company(heartwood.client("OPERATOR"));
        Client agent = company.agent;

        Map<String, String> pastLimits = Map.of(
                "text", "{\"text\": \"" + "x".repeat(15 * MIB) + "\"}",
                "tokens", "{\"text\": \"x\", \"metadata\": {\"a\": [" + "{},".repeat(5 * MIB) + "1]}}",
                "metadata", "{\"text\": \"x\", \"metadata\": {\"a\": [" + "{},".repeat(490_000) + "1]}}",
                "levels", "[".repeat(15 * MIB),
                "digits", "{\"text\": " + "9".repeat(15 * MIB) + "}",
                "name", "{\"" + "x".repeat(15 * MIB) + "\": 1}");
        pastLimits.forEach((limit, body) -> assertThat(
                        together(agent, "POST", "/v1/memories", HttpRequest.BodyPublishers.ofString(body)))
                .as(limit)
                .isSubsetOf(400, 413, 429)
                .containsAnyOf(400, 413));
        byte[] spaces = " ".repeat(17 * MIB).getBytes(UTF_8);
        assertThat(together(
                        agent,
                        "POST",
                        "/v1/memories",
                        HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(spaces))))
                .as("a body of no stated length")
                .isSubsetOf(413, 429)
                .contains(413);

        // One long word, which is quick to embed.
        String batch = Client.JSON
                .valueToTree(Map.of(
                        "items", Collections.nCopies(15, Map.of("text", "ferry " + "é".repeat(MIB / 2 - 3)))))
                .toString();
        assertThat(agent.exchange("POST", "/v1/memories:batch", batch).statusCode())
                .isEqualTo(200);
        assertThat(together(agent, "GET", "/v1/memories?own=true", HttpRequest.BodyPublishers.noBody()))
                .as("the largest page")
                .isSubsetOf(200, 429)
                .contains(200);
        assertThat(together(agent, "POST", "/v1/memories/recall", HttpRequest.BodyPublishers.ofString(RECALL)))
                .as("the largest recall")
                .isSubsetOf(200, 429)
                .contains(200);
        assertThat(together(agent, "POST", "/v1/memories:batch", HttpRequest.BodyPublishers.ofString(batch)))
                .as("the largest batch")
                .isSubsetOf(200, 429)
                .contains(200);

        largestMetadata(company.otherAgent);
        largestReports(company);
        assertThat(together(
                        Client.anonymous(agent.url()),
                        "POST",
                        "/auth/links",
                        HttpRequest.BodyPublishers.ofString(" ".repeat(40_000))))
                .as("without a key")
                .containsExactly(413);

        assertThat(company.otherAgent.remember("Still here.")).isNotEmpty();
        assertThat(jvm.isAlive()).isTrue();
    }

    /** Each is 16 KiB as text, and thirty times that as a tree. */
    private static void largestMetadata(Client agent) {
        Map<String, ?> memory = Map.of("text", "ferry", "metadata", Map.of("a", Collections.nCopies(5400, Map.of())));
        Stream.generate(() -> Collections.nCopies(50, memory))
                .limit(4)
                .forEach(items ->
                        agent.post("/v1/memories:batch", Map.of("items", items)).ok());

        assertThat(together(agent, "GET", "/v1/memories?own=true&limit=200", HttpRequest.BodyPublishers.noBody()))
                .as("a page of trees")
                .isSubsetOf(200, 429);
        assertThat(together(agent, "POST", "/v1/memories/recall", HttpRequest.BodyPublishers.ofString(RECALL)))
                .as("a recall of trees")
                .isSubsetOf(200, 429);
        assertThat(agent.list("?own=true&limit=200")).hasSize(200);
    }

    private static void largestReports(Company company) {
        IntStream.range(0, 60 * 20)
                .forEach(i -> Feedback.report(
                        company.agent,
                        i / 20 + "語".repeat(3990),
                        ", 'shareWithReviewers': true, 'captureId': '%d', 'evidenceSnippet': '%s'"
                                .formatted(i, "語".repeat(8000))));

        company.reviewer.get("/v2/observations?limit=200").refused(413, "request.payload_too_large");
        assertThat(together(company.reviewer, "GET", "/v2/observations?limit=20", HttpRequest.BodyPublishers.noBody()))
                .as("a page of reports")
                .isSubsetOf(200, 429)
                .contains(200);
        company.reviewer
                .get("/v2/observations/"
                        + company.reviewer
                                .get("/v2/observations?limit=1")
                                .ok()
                                .at("/items/0/id")
                                .asText())
                .ok();
    }

    private static Set<Integer> together(Client caller, String method, String path, HttpRequest.BodyPublisher body) {
        return Stream.generate(() -> caller.start(method, path, body).thenApply(HttpResponse::statusCode))
                .limit(AT_ONCE)
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .collect(toSet());
    }
}
