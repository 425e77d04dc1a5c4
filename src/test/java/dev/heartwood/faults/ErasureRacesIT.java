package dev.heartwood.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heartwood.testing.Client;
import dev.heartwood.testing.Feedback;
import dev.heartwood.testing.Mcp;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An erasure against an act that would serve or quote what it erases. */
class ErasureRacesIT extends RaceTest {
    @Test
    void whatIsErasedDuringItsApprovalOrEmbeddingIsNeverServed() {
        rounds(round -> {
            String id = agent.remember("The ferry is blue. ".repeat(1 + round % 10 * 20));
            String serve = company.serve(id);

            List<String> outcomes = duel(
                    round,
                    () -> judge(reviewer, serve, "approve"),
                    () -> post(admin, "/v2/memories/" + id + "/erase", "{}"));

            assertThat(outcomes).isIn(List.of("promoted", DONE), List.of("review.serve_invalid", DONE));
            agent.get("/v1/memories/" + id).refused(410, "lifecycle.erased");
            assertThat(agent.hits("{'query': 'ferry', 'include_own_held': true}"))
                    .isEmpty();
            assertThat(otherAgent.list("")).isEmpty();
            assertThat(reviewer.next(company.root, 1)).isEmpty();
        });

        await().during(Duration.ofSeconds(1))
                .until(() -> column("select id from memory_vector where %s").isEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"workareas", "memories"})
    void noReportOutlivesTheErasureOfWhatItCites(String erased) {
        rounds(round -> {
            String pier = company.workarea("pier-" + round, company.main);
            String wrong = company.fact("The ferry is blue.");
            String erase = "/v2/" + erased + "/" + (erased.equals("workareas") ? pier : wrong) + "/erase";
            String capture =
                    "{'skillName': 'desk', 'userFeedback': 'It is red.', 'confirmedByUser': true, 'shareWithReviewers': true, 'memoryIds': ['"
                            + wrong + "']}";

            List<String> outcomes = duel(
                    round,
                    () -> post(admin, erase, "{'include_derived': true}"),
                    () -> new Mcp(agent.in(pier))
                            .call("save_observation", capture)
                            .text());

            assertThat(outcomes.get(0)).isEqualTo(DONE);
            assertThat(outcomes.get(1)).doesNotContain("system.");
            assertThat(column("select id from observation_record where %s")).isEmpty();
        });
    }

    @Test
    void noReleaseQuotesATermThatWasErasedMeanwhile() {
        admin.post("/v2/vocabularies", Map.of("prefix", "SEA", "parent_id", company.main))
                .expect(201);
        rounds(round -> {
            String term = company.approve(
                    agent.post("/v2/vocabularies/SEA/terms", Map.of("name", "t" + round, "label", "Marmalade"))
                            .expect(202)
                            .path("artifact_id")
                            .asText());

            assertThat(duel(
                            round,
                            () -> post(admin, "/v2/memories/" + term + "/erase", "{'include_derived': true}"),
                            () -> post(agent, "/v2/vocabularies/SEA/releases", Map.of("label", "r" + round))))
                    .isIn(List.of(DONE, DONE), List.of(DONE, "lifecycle.state_conflict"));

            assertThat(agent.get("/v2/vocabularies/SEA/releases").ok().toString())
                    .doesNotContain("Marmalade");
        });
    }

    /** Erasure is the only way to take a shared report back. */
    @ParameterizedTest
    @ValueSource(strings = {"correct", "review", "draft"})
    void nothingOfAReportOutlivesItsErasureDuringTriage(String act) {
        Client reporter = company.key("{'principal': 'agent', 'held_by': 'human', 'roles': ['reader']}");
        rounds(round -> {
            String report = Feedback.confirmed(reviewer, Feedback.shared(agent, "I live at " + round + " Elm Street."));
            Supplier<String> triage = switch (act) {
                case "correct" -> () -> post(reviewer, report + "/correct", "{}");
                case "review" ->
                    () -> post(reviewer, report + "/review", "{'verdict': 'not_issue', 'note': 'Elm Street?'}");
                default ->
                    () -> post(
                            reviewer,
                            "/v2/drafts",
                            Map.of("observation_id", report.replaceAll(".*/", ""), "prompt", "Elm Street?"));
            };

            assertThat(duel(round, () -> post(reporter, report + "/erase", "{'include_derived': true}"), triage))
                    .isIn(List.of(DONE, DONE), List.of(DONE, "access.not_found"));

            assertThat(column("select id from observation_record where %1$s union all select id from report where %1$s"
                            + " union all select id from memory_version where %1$s and state <> 'erased'"))
                    .isEmpty();
        });
    }
}
