package dev.heartwood.memory;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Reply;
import dev.heartwood.testing.ServerTest;
import dev.heartwood.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class GroupCommitIT extends ServerTest {
    private static final int WRITERS = 12;

    @Test
    void writesThatShareACommitKeepTheirOwnAuthorsAnswersAndRefusals() throws Exception {
        String elsewhere = company.workarea("elsewhere", company.root);
        Client stranger = company.agent("stranger", elsewhere);
        Client banned = company.agent("banned", company.main);
        admin.post("/v2/bans", "{'principal': 'banned'}").expect(201);
        List<Client> writers = List.of(agent, otherAgent, stranger, banned);

        List<Reply> replies = together(i -> writers.get(i % 4).post("/v1/memories", Map.of("text", "Note " + i)));

        for (int i = 0; i < WRITERS; i++) {
            if (i % 4 == 3) {
                replies.get(i).refused(403, "access.banned");
            } else {
                JsonNode stored = writers.get(i % 4)
                        .get("/v1/memories/"
                                + replies.get(i).expect(202).path("artifact_id").asText())
                        .ok();
                assertThat(stored.path("text").asText()).isEqualTo("Note " + i);
                assertThat(stored.path("author").asText())
                        .isEqualTo(List.of("agent", "other-agent", "stranger").get(i % 4));
                assertThat(stored.path("workarea_id").asText()).isEqualTo(i % 4 == 2 ? elsewhere : company.main);
            }
        }
        assertThat(TestDatabase.sql(
                        "select distinct xmin::text from memory_version where tenant_id = '" + company.id + "'"))
                .hasSizeLessThan(WRITERS / 2);
    }

    @Test
    void aGroupThatPassesTheQuotaStoresAsManyAsFit() throws Exception {
        operator.post("/v2/tenants/" + company.id + "/quotas", "{'memories': 5}")
                .ok();

        List<Reply> replies = together(i -> agent.post("/v1/memories", Map.of("text", "Note " + i)));

        assertThat(replies.stream().filter(reply -> reply.status() == 202)).hasSize(5);
        replies.stream().filter(reply -> reply.status() != 202).forEach(reply -> reply.refused(403, "limit.quota"));
        assertThat(agent.list("?own=true")).hasSize(5);
    }

    @Test
    void aRetryInTheSameGroupAsItsFirstTryIsStoredOnce() throws Exception {
        List<Reply> replies = together(i ->
                agent.with("Idempotency-Key", "key-" + i / 2).post("/v1/memories", Map.of("text", "Note " + i / 2)));

        assertThat(replies.stream()
                        .map(reply -> reply.expect(202).path("artifact_id").asText())
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(agent.list("?own=true"))
                .hasSize(WRITERS / 2);
    }

    /** The chain stays locked while they arrive, so that they queue. */
    private List<Reply> together(IntFunction<Reply> call) throws SQLException {
        try (Connection holder = TestDatabase.asSuperuser()) {
            holder.setAutoCommit(false);
            TestDatabase.sql(holder, "select from journal_head where tenant_id = '" + company.id + "' for update");
            CompletableFuture<List<Reply>> replies = CompletableFuture.supplyAsync(() -> race(WRITERS, call));
            TestDatabase.sql(holder, "select pg_sleep(1.5)");
            holder.commit();
            return replies.join();
        }
    }
}
