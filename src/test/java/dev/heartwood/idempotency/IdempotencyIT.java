package dev.heartwood.idempotency;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Reply;
import dev.heartwood.testing.ServerTest;
import dev.heartwood.testing.TestDatabase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IdempotencyIT extends ServerTest {
    private static final String FERRY = "{'text': 'The ferry is blue.', 'claim_key': 'colour'}";

    @Test
    void aReplayIsTheFirstAnswerEvenAfterApproval() {
        Reply first = agent.once("k").post("/v1/memories", FERRY);
        company.approveAll();

        Reply again = agent.once("k").post("/v1/memories", "{'claim_key': 'colour',   'text': 'The ferry is blue.'}");

        assertThat(first.replayed()).isFalse();
        assertThat(again.replayed()).isTrue();
        assertThat(again.expect(202)).isEqualTo(first.body());
    }

    @Test
    void anotherRequestUnderTheSameKeyIsRefused() {
        agent.once("k").submit(FERRY);

        agent.once("k")
                .post("/v1/memories", "{'text': 'The ferry is red.'}")
                .refused(409, "idempotency.digest_mismatch");
        agent.once("k")
                .in(company.workarea("pier", company.main))
                .post("/v1/memories", FERRY)
                .refused(409, "idempotency.digest_mismatch");
    }

    @Test
    void aKeyBelongsToOneCredentialAndIsNotSpentByARefusal() {
        agent.once("k")
                .post("/v1/memories", "{'text': '-----BEGIN PRIVATE KEY-----'}")
                .expect(422);

        assertThat(agent.once("k").submit(FERRY))
                .isNotEqualTo(otherAgent.once("k").submit(FERRY));
    }

    @Test
    void racingDuplicatesCreateOneRecord() {
        List<Reply> replies = race(12, i -> agent.once("k").post("/v1/memories", FERRY));

        assertThat(replies.stream().map(reply -> reply.expect(202)).distinct()).hasSize(1);
        assertThat(replies.stream().filter(reply -> !reply.replayed())).hasSize(1);
        assertThat(agent.list("?own=true")).hasSize(1);
    }

    @Test
    void racingBatchesWithTheSameItemKeysInOtherOrdersCreateEachOnce() {
        List<Reply> replies = race(4, seed -> {
            List<Map<String, String>> items = new ArrayList<>(IntStream.range(0, 50)
                    .mapToObj(i -> Map.of("text", "Note " + i, "idempotency_key", "k" + i))
                    .toList());
            Collections.shuffle(items, new Random(seed));
            return agent.post("/v1/memories:batch", Map.of("items", items));
        });

        assertThat(replies.stream()
                        .flatMap(reply -> Client.ids(reply.ok().path("items")).stream())
                        .distinct())
                .hasSize(50);
        assertThat(agent.list("?own=true&limit=200")).hasSize(50);
    }

    @Test
    void itemKeysWorkWithinABatchAndAcrossRoutes() {
        String single = agent.once("a").remember("One.");

        JsonNode items = agent.post("/v1/memories:batch", """
                {"items": [{"text": "One.", "idempotency_key": "a"}, {"text": "Two.", "idempotency_key": "b"},
                           {"text": "Two.", "idempotency_key": "b"}, {"text": "Three.", "idempotency_key": "b"}]}
                """).ok().path("items");

        assertThat(items.at("/0/memory/artifact_id").asText()).isEqualTo(single);
        assertThat(items.get(2)).isEqualTo(items.get(1));
        assertThat(errorCode(items.get(3))).isEqualTo("idempotency.digest_mismatch");
    }

    @Test
    void aWholeBatchReplaysWithItsErrors() {
        String batch = "{'items': [{'text': 'One.'}, {'text': ''}]}";
        JsonNode first = agent.once("k").post("/v1/memories:batch", batch).ok();

        Reply again = agent.once("k").post("/v1/memories:batch", batch);

        assertThat(again.replayed()).isTrue();
        assertThat(again.ok().at("/items/0")).isEqualTo(first.at("/items/0"));
        assertThat(errorCode(again.body().at("/items/1"))).isEqualTo("request.validation");
    }

    @Test
    void supersessionsAndVerdictsReplayAfterTheClaimHasMovedOn() {
        String tip = company.approve(otherAgent.submit(FERRY));
        String retirement = agent.once("k").supersede(tip, "{'retire': true}");
        String serve = company.serve(retirement);
        JsonNode outcome = reviewer.once("v").judge(serve, "approve");

        assertThat(agent.once("k").supersede(tip, "{'retire': true}")).isEqualTo(retirement);
        assertThat(reviewer.once("v").judge(serve, "approve")).isEqualTo(outcome);
    }

    @Test
    void aReplayNeverShowsATokenAgain() {
        Map<String, Supplier<Reply>> creations = Map.of(
                "key_id",
                        () -> admin.once("k")
                                .post("/v2/keys", "{'principal': 'x', 'held_by': 'agent', 'roles': ['reader']}"),
                "tenant_id", () -> operator.once(company.id).post("/v2/tenants", "{'name': 'x'}"));

        creations.forEach((id, create) -> {
            JsonNode first = create.get().expect(201);
            JsonNode again = create.get().expect(201);

            assertThat(first.has("token")).isTrue();
            assertThat(again.has("token")).isFalse();
            assertThat(again.path(id)).isEqualTo(first.path(id));
        });
    }

    @Test
    void aKeyIsForgottenAfterADay() {
        String first = agent.once("k").submit(FERRY);
        String age =
                "update receipt set expires_at = expires_at - interval '%s' where tenant_id = '" + company.id + "'";

        TestDatabase.sql(age.replace("%s", "23 hours 59 minutes"));
        assertThat(agent.once("k").submit(FERRY)).isEqualTo(first);
        TestDatabase.sql(age.replace("%s", "1 minute"));
        assertThat(agent.once("k").submit(FERRY)).isNotEqualTo(first);
    }
}
