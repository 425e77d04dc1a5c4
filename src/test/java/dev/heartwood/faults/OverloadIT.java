package dev.heartwood.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heartwood.testing.Client;
import dev.heartwood.testing.Company;
import dev.heartwood.testing.Effort;
import dev.heartwood.testing.ServerTest;
import dev.heartwood.testing.SuiteContainer;
import dev.heartwood.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.util.IOUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One tenant asks too much, in each way that it can. A neighbour is never refused meanwhile. */
class OverloadIT extends ServerTest {
    /** More than the server has threads. */
    private static final int SLOW_CLIENTS = 250;

    private final List<Socket> sockets = new ArrayList<>();
    private Company neighbour;
    private String fact;

    @BeforeEach
    void foundNeighbour() {
        neighbour = new Company(operator);
        fact = neighbour.fact("The ferry is blue.");
    }

    @AfterEach
    void hangUp() {
        IOUtils.closeWhileHandlingException(sockets);
    }

    @Test
    void atTenTimesItsCapacityTheServerRefusesTheExcess() {
        company.fact("The ferry is red.");
        String recall = Client.JSON
                .valueToTree(Map.of("query", "Which ferry sails from the north pier on a stormy day? ".repeat(100)))
                .toString();
        Instant measured = Instant.now().plusSeconds(3);
        int capacity = race(4, client -> {
                                    int answered = 0;
                                    for (; Instant.now().isBefore(measured); answered++) {
                                        assertThat(agent.exchange("POST", "/v1/memories/recall", recall)
                                                        .statusCode())
                                                .isEqualTo(200);
                                    }
                                    return answered;
                                })
                                .stream()
                                .mapToInt(answered -> answered)
                                .sum()
                        / 3
                + 1;

        int seconds = Effort.of(5, 60);
        CompletableFuture<List<CompletableFuture<String>>> flood = CompletableFuture.supplyAsync(
                () -> {
                    long start = System.nanoTime();
                    return IntStream.range(0, 10 * capacity * seconds)
                            .mapToObj(i -> {
                                LockSupport.parkNanos(
                                        start + TimeUnit.SECONDS.toNanos(i) / (10L * capacity) - System.nanoTime());
                                return agent.start(
                                                "POST",
                                                "/v1/memories/recall",
                                                HttpRequest.BodyPublishers.ofString(recall))
                                        .thenApply(OverloadIT::outcome);
                            })
                            .toList();
                },
                work -> new Thread(work).start());
        int rounds = 0;
        for (; !flood.isDone(); rounds++) {
            neighbourIsServed();
        }

        Map<String, Long> outcomes = count(flood.join().stream().map(CompletableFuture::join));
        assertThat(outcomes).containsKeys("200", "429 and when to retry");
        assertThat(outcomes.keySet()).isSubsetOf("200", "429 and when to retry", "503 and when to retry");
        agent.find("ferry");
        Effort.report(
                "capacity a second, answers to ten times that, the neighbour's rounds",
                List.of(capacity, outcomes, rounds));
    }

    @Test
    void clientsThatSendSlowlyAreFewAndAreSentAway() throws IOException {
        String stalled = "Content-Type: application/json\r\nContent-Length: 5000\r\n\r\n{";
        List<String> routes =
                List.of("POST /v1/memories", "POST /mcp", "PUT " + agent.openUpload(new byte[5000]) + "/parts/1");
        for (int i = 0; i < SLOW_CLIENTS; i++) {
            open(anonymous, "POST /v1/memories", stalled);
            open(agent, "GET /v1/memories", "X-Unfinished: ");
        }
        for (int i = 0; i < SLOW_CLIENTS; i++) {
            open(agent, routes.get(i % routes.size()), stalled);
            open(anonymous, "POST /v2/bootstrap/claim", stalled);
        }
        List<Socket> admitted = List.copyOf(sockets.subList(2 * SLOW_CLIENTS, sockets.size()));

        await().atMost(Duration.ofSeconds(10))
                .until(() -> agent.get("/v1/memories").status() == 429);
        neighbourIsServed();
        anonymous.get("/readyz").ok();
        assertThat(anonymous.exchange("GET", "/console/", "").statusCode()).isEqualTo(200);
        assertThat(agent.get("/v1/memories").status())
                .as("while the slow still wait")
                .isEqualTo(429);

        // A byte now and then does not keep a place.
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofSeconds(2))
                .until(() -> {
                    boolean all = true;
                    for (Socket socket : admitted) {
                        if (socket.getInputStream().available() == 0) {
                            socket.getOutputStream().write(' ');
                            all = false;
                        }
                    }
                    return all;
                });
        assertThat(count(admitted.stream().map(OverloadIT::statusLine)))
                .containsOnlyKeys("HTTP/1.1 408", "HTTP/1.1 429");
        agent.remember("Served again.");
    }

    @Test
    void clientsThatReadSlowlyAreFewAndAreSentAway() throws IOException {
        String file = agent.upload(new byte[24 << 20]);
        agent.submit(Map.of("text", "A chart.", "attachments", List.of(file)));
        for (int i = 0; i < SLOW_CLIENTS; i++) {
            open(agent, "GET /v1/attachments/" + file, "\r\n");
        }

        Map<String, List<Socket>> answered = sockets.stream().collect(groupingBy(OverloadIT::statusLine));
        assertThat(answered).containsOnlyKeys("HTTP/1.1 200", "HTTP/1.1 429");
        neighbourIsServed();
        otherAgent.remember("Another key of the tenant is served too.");

        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> agent.download("/v1/attachments/" + file).body().length == 24 << 20);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> SuiteContainer.server()
                                .log()
                                .lines()
                                .filter(line -> line.contains(company.id) && line.contains("{digest}\",\"status\":200"))
                                .count()
                        > answered.get("HTTP/1.1 200").size());
        assertThat(answered.get("HTTP/1.1 200").get(0).getInputStream().readAllBytes())
                .as("until the server hung up")
                .hasSizeLessThan(24 << 20);
    }

    @Test
    void aTenantWhoseWritesAreStuckLeavesConnectionsForOthers() throws SQLException {
        List<CompletableFuture<String>> writes;
        try (Connection stuck = TestDatabase.asSuperuser()) {
            stuck.setAutoCommit(false);
            TestDatabase.sql(stuck, "select from journal_head where tenant_id = '" + company.id + "' for update");
            writes = Stream.generate(() -> agent.start(
                                    "POST",
                                    "/v1/memories:batch",
                                    HttpRequest.BodyPublishers.ofString("{\"items\": [{\"text\": \"x\"}]}"))
                            .thenApply(OverloadIT::outcome))
                    .limit(100)
                    .toList();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> TestDatabase.sql("select from pg_stat_activity where wait_event_type = 'Lock'")
                                            .size()
                                    >= 16
                            && writes.stream().anyMatch(CompletableFuture::isDone));

            neighbourIsServed();
            assertThat(SuiteContainer.server().metric("heartwood_review_queue_depth{tenant=\"" + neighbour.id + "\"}"))
                    .isOne();
        }

        Map<String, Long> outcomes = count(writes.stream().map(CompletableFuture::join));
        assertThat(outcomes).containsOnlyKeys("200", "429 and when to retry");
        assertThat(agent.list("?own=true&limit=200"))
                .hasSize(outcomes.get("200").intValue());
    }

    private void neighbourIsServed() {
        neighbour.agent.remember("The ferry is late.");
        assertThat(neighbour.otherAgent.find("ferry")).containsExactly(fact);
    }

    private void open(Client caller, String request, String rest) throws IOException {
        URI server = URI.create(caller.url());
        Socket socket = new Socket();
        sockets.add(socket);
        socket.setReceiveBufferSize(4096);
        socket.setSoTimeout(60_000);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.getPort()));
        String headers = caller.headers().entrySet().stream()
                .map(header -> header.getKey() + ": " + header.getValue() + "\r\n")
                .collect(joining());
        socket.getOutputStream()
                .write((request.replace(" ", " " + server.getPath()) + " HTTP/1.1\r\nHost: localhost\r\n" + headers
                                + rest)
                        .getBytes(UTF_8));
    }

    private static String statusLine(Socket socket) {
        try {
            return new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8);
        } catch (IOException e) {
            return e.toString();
        }
    }

    private static String outcome(HttpResponse<String> response) {
        return response.statusCode()
                + response.headers()
                        .firstValue("Retry-After")
                        .map(any -> " and when to retry")
                        .orElse("");
    }

    private static Map<String, Long> count(Stream<String> outcomes) {
        return outcomes.collect(groupingBy(outcome -> outcome, TreeMap::new, Collectors.counting()));
    }
}
