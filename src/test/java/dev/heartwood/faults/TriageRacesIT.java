package dev.heartwood.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Feedback;
import dev.heartwood.testing.Mcp;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Two captures of one report, or two acts on it. */
class TriageRacesIT extends RaceTest {
    @Test
    void identicalCapturesCountOnceInOneReport() {
        rounds(round -> {
            String words = "It is late, " + round;

            List<String> ids = race(
                    6,
                    i -> Feedback.report(
                            agent, words, ", 'shareWithReviewers': true, 'captureId': '" + round + "-" + i % 2 + "'"));

            assertThat(ids).containsOnly(ids.get(0));
            JsonNode report =
                    reviewer.get("/v2/observations/" + ids.get(0)).ok().path("report");
            assertThat(report.path("occurrences").asInt()).isEqualTo(2);
            assertThat(report.path("evidence")).hasSize(2);
        });
    }

    @Test
    void twoCorrectionsOfOneReportLeaveOneHeld() {
        Client second = company.reviewer("second", "human");
        rounds(round -> {
            Map<String, String> wrong = Map.of("supersedes", company.fact("The ferry is blue."));
            String report = Feedback.confirmed(
                    reviewer, Feedback.shared(agent, "It is red, " + round, wrong.get("supersedes")));

            assertThat(duel(
                            round,
                            () -> post(reviewer, report + "/correct", wrong),
                            () -> post(second, report + "/correct", wrong)))
                    .containsOnly(DONE);

            assertThat(column("select state from memory_version where %s and supersedes = '" + wrong.get("supersedes")
                            + "'"))
                    .containsExactlyInAnyOrder("held", "withdrawn");
        });
    }

    @Test
    void aDraftThatIsAcceptedTwiceIsOneSample() {
        Client second = company.reviewer("second", "human");
        rounds(round -> {
            String accept = Feedback.draft(
                    reviewer, Feedback.confirmed(reviewer, Feedback.shared(agent, "It is red, " + round)), "Is it?");

            assertThat(duel(
                            round,
                            () -> post(reviewer, accept, "{}"),
                            () -> post(second, accept, Map.of("sample_id", "s" + round))))
                    .containsExactlyInAnyOrder(DONE, "lifecycle.state_conflict");

            assertThat(column("select id from sample where %s")).hasSize(round + 1);
        });
    }

    @Test
    void noDraftFollowsTheReversalOfItsVerdict() {
        Mcp tools = new Mcp(agent);
        rounds(round -> {
            String about = "{'observationId': '" + Feedback.report(agent, "It is red, " + round, "") + "', ";
            tools.ok("record_observation_review", about + "'verdict': 'real_issue'}");

            List<String> outcomes = duel(
                    round,
                    () -> tools.ok("record_observation_review", about + "'verdict': 'not_issue'}")
                            .toString(),
                    () -> tools.call("draft_sample_from_observation", about + "'prompt': 'Is it?'}")
                            .text());

            assertThat(outcomes.get(1)).doesNotContain("system.");
            assertThat(actsAfter("observation.reviewed", "agent")).isEmpty();
        });
    }
}
