package dev.heartwood.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Reply;
import dev.heartwood.testing.ServerTest;
import dev.heartwood.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Each race has three rounds, times {@code -Dheartwood.rounds}. In two of each three, both requests pass all their early
 * checks and then take the chain's lock in a set order, once each way. In the third they run free.
 */
abstract class RaceTest extends ServerTest {
    static final int ROUNDS = 3 * Integer.getInteger("heartwood.rounds", 1);
    static final String DONE = "done";

    static void rounds(IntConsumer race) {
        IntStream.range(0, ROUNDS).forEach(race);
    }

    /** The two results, in the order of the arguments. */
    List<String> duel(int round, Supplier<String> one, Supplier<String> other) {
        List<Supplier<String>> calls = List.of(one, other);
        if (round % 3 == 2) {
            return race(2, i -> calls.get(i).get());
        }
        List<CompletableFuture<String>> results = new ArrayList<>();
        try (Connection gate = TestDatabase.asSuperuser()) {
            gate.setAutoCommit(false);
            TestDatabase.sql(gate, "select from journal_head where tenant_id = '" + company.id + "' for update");
            for (int place = 0; place < 2; place++) {
                int caller = (round % 3 + place) % 2;
                CompletableFuture<String> result =
                        CompletableFuture.supplyAsync(calls.get(caller), task -> new Thread(task).start());
                results.add(Math.min(caller, place), result);
                int queued = place + 1;
                await().pollInterval(Duration.ofMillis(5))
                        .atMost(Duration.ofSeconds(30))
                        .until(() -> result.isDone() || waiters(gate) >= queued);
            }
            gate.rollback();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return results.stream().map(CompletableFuture::join).toList();
    }

    private static int waiters(Connection gate) throws SQLException {
        return TestDatabase.sql(gate, "select from pg_locks where not granted").size();
    }

    /** {@link #DONE}, or the refusal's code. */
    static String post(Client client, String route, Object body) {
        return outcome(client.post(route, body));
    }

    private static String outcome(Reply reply) {
        assertThat(reply.status()).as(reply.response().body()).isLessThan(500);
        return reply.body().path("code").asText(DONE);
    }

    /** The version's state, or the refusal's code. */
    static String judge(Client judge, String serve, String verdict) {
        Reply reply = judge.post(
                "/v2/review/verdicts",
                Map.of("verdicts", List.of(Map.of("serve_id", serve, "verdict", verdict, "reason", "So."))));
        JsonNode item = reply.body().at("/items/0");
        return outcome(reply).equals(DONE) ? item.path("state").asText(errorCode(item)) : outcome(reply);
    }

    String state(String id) {
        return column("select state from memory_version where %s and id = '" + id + "'")
                .get(0);
    }

    /** What the journal has of a principal after the last event of a type. */
    List<String> actsAfter(String event, String principal) {
        assertThat(column("select seq from journal_entry where %s and type = '" + event + "'"))
                .isNotEmpty();
        return column("select type from journal_entry where %1$s and actor = '" + principal
                + "' and seq > (select max(seq) from journal_entry where %1$s and type = '" + event + "')");
    }

    /** {@code %s} stands for the condition that a row is this tenant's. */
    List<String> column(String query) {
        return TestDatabase.sql(query.formatted("tenant_id = '" + company.id + "'")).stream()
                .map(row -> row.get(0))
                .toList();
    }
}
