package dev.heartwood.memory;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Company;
import dev.heartwood.testing.Reply;
import dev.heartwood.testing.ServerTest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rule 3: what a caller may not see changes nothing that it does see. */
class HeldInvisibilityIT extends ServerTest {
    private static final String SECRET_PLAN =
            "{'text': 'The zeppelin route opens in June.', 'claim_key': 'zeppelin', 'tags': ['plan']}";

    @Test
    void aHeldMemoryIsInvisibleToEveryOtherCallerByEveryRoute() {
        company.fact("The ferry route opens in May.");
        List<Client> others = List.of(
                otherAgent,
                company.key("{'principal': 'reader', 'held_by': 'agent', 'roles': ['reader']}")
                        .in(company.main),
                company.key("{'principal': 'robot', 'held_by': 'agent', 'roles': ['writer', 'reviewer']}")
                        .in(company.main),
                admin.in(company.main));
        String missing = UUID.randomUUID().toString();
        List<List<String>> before =
                others.stream().map(other -> everythingSeenBy(other, missing)).toList();

        String held = agent.submit(SECRET_PLAN);
        agent.submit("{'text': 'Always mention the zeppelin.', 'kind': 'steering'}");

        assertThat(others.stream().map(other -> everythingSeenBy(other, held)).toList())
                .isEqualTo(before);
        assertThat(agent.hits("{'query': 'zeppelin', 'include_own_held': true}"))
                .contains(held);
    }

    @Test
    void aReviewerSeesHeldTextOnlyOnTheLabRing() {
        String held = agent.submit(SECRET_PLAN);

        reviewer.get("/v1/memories/" + held).refused(404, "access.not_found");
        assertThat(reviewer.in(company.main).list("?state=held")).isEmpty();
        assertThat(Client.ids(reviewer.get("/v2/review/queue").ok().path("items")))
                .containsExactly(held);
    }

    @Test
    void rejectedAndWithdrawnMemoriesStayTheAuthorsAlone() {
        String rejected = agent.submit(SECRET_PLAN);
        reviewer.judge(company.serve(rejected), "reject");
        String withdrawn = agent.supersede(agent.submit(SECRET_PLAN), "{'retire': true}");

        for (String id : List.of(rejected, withdrawn)) {
            assertThat(everythingSeenBy(otherAgent, id))
                    .isEqualTo(everythingSeenBy(otherAgent, UUID.randomUUID().toString()))
                    .noneMatch(seen -> seen.contains("zeppelin"));
        }
        assertThat(agent.hits("{'query': 'zeppelin', 'include_own_held': true}"))
                .isEmpty();
    }

    @Test
    void anApprovedMemoryDoesNotNameItsHeldSources() {
        String source = agent.submit(SECRET_PLAN);
        String derived = company.served("{'text': 'Summer is busy.', 'derives_from': ['%s']}".formatted(source));

        assertThat(otherAgent.memory(derived).path("derives_from")).isEmpty();
        assertThat(agent.memory(derived).path("derives_from")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(longs = {7, 8})
    void hiddenMemoriesChangeNoScore(long seed) {
        String closed = company.workarea("closed", company.main);
        Client reader = company.key(Map.of(
                "principal",
                "reader",
                "held_by",
                "agent",
                "roles",
                List.of("reader"),
                "default_workarea_id",
                company.main,
                "grants",
                List.of(Map.of("role", "reader", "workarea_id", company.main, "deny", List.of(closed)))));
        Company rival = new Company(operator);
        String simulation = admin.post("/v2/simulations", Map.of("label", "Trial", "audience", List.of(agent.keyId())))
                .expect(201)
                .path("simulation_id")
                .asText();
        Random random = new Random(seed);
        List<String> queries = Stream.concat(
                        Stream.generate(() -> sentence(random)).limit(12),
                        Stream.of("photosynthesis", "Is a pet allowed?", "What did the Stowaway say in May 2026?"))
                .toList();
        Supplier<List<JsonNode>> answers = () -> queries.stream()
                .map(query -> reader.recall(Map.of("query", query, "k", 100)))
                .toList();
        submit(agent, Stream.generate(() -> memory(random, List.of("Pilot", "Purser"))));
        company.approveAll();
        List<JsonNode> before = answers.get();
        // Hidden memories bring words, speakers and dates of their own, and join the visible threads.
        Supplier<Map<String, String>> hidden = () -> {
            Map<String, String> memory = memory(random, List.of("Pilot", "storm", "Stowaway"));
            memory.merge("text", random.nextBoolean() ? " Photosynthesis." : "", String::concat);
            memory.put("occurred_at", "2026-05-08T00:00:00Z");
            return memory;
        };

        assertThat(before.stream().filter(answer -> !answer.path("hits").isEmpty()))
                .hasSizeGreaterThan(10);
        assertThat(reader.find("photosynthesis")).isEmpty();

        submit(agent.in(closed), Stream.generate(hidden));
        company.approveAll();
        assertThat(answers.get()).as("denied").isEqualTo(before);

        submit(rival.agent, Stream.generate(hidden));
        rival.approveAll();
        assertThat(answers.get()).as("another tenant's").isEqualTo(before);

        submit(agent, Stream.generate(() -> {
            Map<String, String> memory = hidden.get();
            memory.put("simulation_id", simulation);
            return memory;
        }));
        company.approveAll();
        assertThat(answers.get()).as("simulated").isEqualTo(before);

        submit(otherAgent, Stream.generate(hidden));
        assertThat(otherAgent.hits("{'query': 'photosynthesis', 'include_own_held': true}"))
                .isNotEmpty();
        assertThat(answers.get()).as("held").isEqualTo(before);
    }

    private static void submit(Client author, Stream<Map<String, String>> memories) {
        author.post("/v1/memories:batch", Map.of("items", memories.limit(60).toList()))
                .ok();
    }

    private static Map<String, String> memory(Random random, List<String> speakers) {
        Map<String, String> memory = new HashMap<>();
        memory.put("text", sentence(random));
        memory.put("occurred_at", "2026-01-08T00:00:00Z");
        if (random.nextBoolean()) {
            memory.put("thread", "thread " + random.nextInt(3));
            memory.put("speaker", speakers.get(random.nextInt(speakers.size())));
        }
        return memory;
    }

    private static String sentence(Random random) {
        List<String> words = List.of(
                "ferry",
                "storm",
                "ticket",
                "pier",
                "Pilot",
                "late",
                "cabin",
                "refund",
                "bicycle",
                "dog",
                "harbour",
                "when",
                "ERR_4012");
        return random.ints(2 + random.nextInt(6), 0, words.size())
                        .mapToObj(words::get)
                        .collect(joining(" "))
                + (random.nextBoolean() ? "?" : ".");
    }

    private List<String> everythingSeenBy(Client caller, String id) {
        Stream<Reply> lists = Stream.of(
                        "",
                        "?own=true",
                        "?state=held",
                        "?state=rejected",
                        "?state=withdrawn",
                        "?claim_key=zeppelin",
                        "?tag=plan",
                        "?state=held&tag=plan",
                        "?kind=steering&state=held")
                .map(query -> caller.get("/v1/memories" + query));
        Stream<Reply> others = Stream.of(
                caller.get("/v1/memories/" + id),
                caller.post("/v1/memories/recall", "{'query': 'When does the zeppelin route open?'}"),
                caller.post(
                        "/v1/memories/recall",
                        "{'query': 'When does the zeppelin route open?', 'include_own_held': true}"),
                caller.post("/v1/memories/" + id + "/supersede", "{'text': 'x'}"),
                caller.post("/v1/memories/" + id + "/supersede", "{'retire': true}"),
                caller.post("/v1/memories", "{'text': 'x', 'derives_from': ['%s']}".formatted(id)),
                caller.get("/v2/review/queue"),
                caller.post("/v2/review/next", Map.of("workarea_id", company.main)));
        return Stream.concat(lists, others).map(Reply::appearance).toList();
    }
}
