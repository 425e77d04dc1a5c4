package dev.heartwood.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.AppServer;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Company;
import dev.heartwood.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two nodes that start together on an empty database. The company's clients talk to the first. */
class SeveralNodesProof {
    private static final int NOTES = 200;

    private final ExecutorService threads = Executors.newFixedThreadPool(8);

    @TempDir
    Path temp;

    private Site site;
    private AppServer first;
    private AppServer second;
    private Company company;

    @BeforeEach
    void startTogether() throws Exception {
        site = new Site(temp.resolve("site"), 16);
        first = AppServer.named("payara", temp.resolve("first")).with(site.settings());
        second = AppServer.named("payara", temp.resolve("second")).with(site.settings());
        for (Future<Client> node : threads.invokeAll(List.of(starting(first), starting(second)))) {
            node.get();
        }
        company = site.found(first.awaitReady());
    }

    @AfterEach
    void stop() throws Exception {
        threads.shutdownNow();
        first.close();
        second.close();
        site.close();
    }

    @Test
    void whatOneNodeAcknowledgedHoldsOnTheNextRequestToTheOther() {
        Client elsewhere = Site.at(second.url(), company.otherAgent);
        for (int round = 0; round < 20; round++) {
            String id = company.agent.remember("Refunds are accepted for " + round + " days.");
            assertThat(elsewhere.hits("{'query': 'money back', 'k': 100}")).doesNotContain(id);
            company.approve(id);
            assertThat(elsewhere.hits("{'query': 'money back', 'k': 100}")).contains(id);

            Client temporary = Site.at(second.url(), company.agent("temporary", company.main));
            String key = temporary.get("/v2/whoami").ok().path("key_id").asText();
            company.admin.post("/v2/keys/" + key + "/revoke", "{}").ok();
            temporary.get("/v2/whoami").refused(401, "auth.invalid");
        }
    }

    @Test
    void aNodeKilledMidwayLosesNothingAndItsWorkIsDoneOnce() throws Exception {
        Client survivor = Site.at(second.url(), company.agent);
        Map<Integer, String> acknowledged = new ConcurrentHashMap<>();
        AtomicInteger failedOver = new AtomicInteger();
        List<Future<String>> writes = IntStream.range(0, NOTES)
                .mapToObj(note -> threads.submit(() -> {
                    try {
                        acknowledged.put(note, write(company.agent, note));
                        return acknowledged.get(note);
                    } catch (CompletionException cutOff) {
                        failedOver.incrementAndGet();
                        return write(survivor, note);
                    }
                }))
                .toList();
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(1))
                .until(() -> acknowledged.size() >= NOTES / 4);

        first.kill();

        for (int note = 0; note < NOTES; note++) {
            String id = writes.get(note).get();
            assertThat(write(survivor, note)).isEqualTo(id);
        }
        assertThat(failedOver).hasPositiveValue();
        assertThat(survivor.list("?own=true&limit=200")).hasSize(NOTES).containsAll(acknowledged.values());
        assertThat(count("journal_entry", "entry like '%\"memory.held\"%'")).isEqualTo(NOTES);
        assertThat(site.sql("select from journal_entry group by tenant_id having count(*) <> max(seq)"))
                .isEmpty();
        await().atMost(Duration.ofMinutes(2)).until(() -> count("memory_vector", "true") == NOTES);

        JsonNode served =
                Site.at(second.url(), company.reviewer).next(company.root, 1).get(0);
        Site.at(second.url(), company.reviewer).judge(served.path("serve_id").asText(), "approve");
        assertThat(Site.at(second.url(), company.otherAgent).find("timetable"))
                .containsExactly(served.at("/memory/artifact_id").asText());
    }

    @Test
    void aNewNodeIsNotReadyUntilItHasBuiltItsIndexes() throws Exception {
        String refunds = company.fact("Refunds are accepted for 30 days.");
        String lag = "heartwood_index_lag_events{tenant=\"" + company.id + "\"}";
        try (AppServer third = AppServer.named("payara", temp.resolve("third")).with(site.settings());
                Connection holder = site.asSuperuser()) {
            // Building an index reads the vectors, so this holds the build up.
            holder.setAutoCommit(false);
            TestDatabase.sql(holder, "lock table memory_vector");
            third.start(AppServer.WAR);
            Client newcomer = Site.at(third.url(), company.otherAgent);

            newcomer.get("/healthz").ok();
            assertThat(newcomer.get("/readyz")
                            .refused(503, "system.unavailable")
                            .body()
                            .toString())
                    .contains("building");
            assertThat(third.metric(lag)).isPositive();

            holder.rollback();
            third.awaitReady();
            assertThat(third.metric(lag)).isZero();
            assertThat(newcomer.find("Can I get my money back?")).containsExactly(refunds);
        }
    }

    private static Callable<Client> starting(AppServer node) {
        return () -> {
            node.start(AppServer.WAR);
            return node.awaitReady();
        };
    }

    private static String write(Client agent, int note) {
        return agent.once("note " + note).remember("Note " + note + " on the timetable.");
    }

    private int count(String table, String condition) throws Exception {
        return site.sql("select from " + table + " where tenant_id = '" + company.id + "' and " + condition)
                .size();
    }
}
