package dev.heartwood.triage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Feedback;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.ServerTest;
import dev.heartwood.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InboxIT extends ServerTest {
    @Test
    void onlyTheReporterAndTheWorkareasReviewersSeeAReport() {
        String unshared = "/v2/observations/" + Feedback.report(agent, "The bar is shut.", "");
        String shared = Feedback.shared(agent, "The ferry is red.");
        Client elsewhere = company.key(Map.of(
                "principal",
                "far",
                "held_by",
                "human",
                "roles",
                List.of("reviewer"),
                "default_workarea_id",
                company.workarea("other", company.root)));

        assertThat(inbox(agent, "")).containsExactly("The ferry is red.", "The bar is shut.");
        assertThat(inbox(reviewer, "")).containsExactly("The ferry is red.");
        String absent = reviewer.get("/v2/observations/0123456789abcdef").appearance();
        assertThat(reviewer.get(unshared).appearance()).isEqualTo(absent);
        for (Client outsider : List.of(admin, otherAgent, elsewhere)) {
            assertThat(inbox(outsider, "")).isEmpty();
            assertThat(outsider.get(shared).appearance()).isEqualTo(absent);
            assertThat(outsider.get("/v2/overview").ok().at("/reports/count").asInt())
                    .isZero();
        }
        assertThat(inbox(reviewer, "?skill=desk&state=open&workarea_id=" + company.root))
                .hasSize(1);
        assertThat(inbox(reviewer, "?skill=other")).isEmpty();
        assertThat(inbox(reviewer, "?state=real_issue")).isEmpty();
    }

    @Test
    void sharingOneCaptureShowsNoOtherOfTheSameObservation() {
        Feedback.report(agent, "The ferry is red.", ", 'evidenceSnippet': 'A private remark.'");
        String route = Feedback.shared(agent, "The ferry is red.");
        new Mcp(agent)
                .ok(
                        "record_observation_review",
                        "{'observationId': '" + route.substring(17)
                                + "', 'verdict': 'real_issue', 'note': 'A private note.'}");

        JsonNode triaged = reviewer.get(route).ok();
        assertThat(triaged.toString()).doesNotContain("private");
        assertThat(triaged.at("/report/occurrences").asInt()).isEqualTo(1);
        assertThat(triaged.at("/report/state").asText()).isEqualTo("open");

        agent.get(route).refused(409, "request.ambiguous_id");
        otherAgent.post(route + "/share", Map.of("workarea_id", company.main)).refused(404, "access.not_found");
        agent.post(route + "/share", Map.of("workarea_id", company.main)).ok();
        JsonNode merged = reviewer.get(route).ok().path("report");
        assertThat(merged.toString()).contains("A private remark.").doesNotContain("A private note.");
        assertThat(merged.path("occurrences").asInt()).isEqualTo(2);
        agent.post(route + "/share", Map.of("workarea_id", company.main)).refused(409, "lifecycle.state_conflict");
    }

    @Test
    void anUnsharedReportCanBeSharedLaterWithWhatItBlames() {
        String wrong = company.fact("The ferry is blue.");
        String route = "/v2/observations/" + Feedback.report(agent, "It is red.", "");

        agent.post(
                        route + "/share",
                        Map.of("workarea_id", company.main, "memory_ids", List.of(otherAgent.remember("Held."))))
                .refused(404, "access.not_found");
        agent.post(route + "/share", Map.of("workarea_id", company.main, "memory_ids", List.of(wrong)))
                .ok();

        assertThat(reviewer.get(route).ok().at("/report/memory_ids/0").asText()).isEqualTo(wrong);
        assertThat(inbox(agent, "")).hasSize(1);
    }

    @Test
    void triagePutsTheNamedMemoryFirstAndThenWhatRecallFinds() {
        String recalled = company.fact("Refunds are accepted within 7 days.");
        String old = company.fact("Tickets cannot be returned.");
        String route = Feedback.shared(agent, "Refunds are accepted for 30 days.", old);
        String tip = company.approve(agent.supersede(old, "{'text': 'Tickets cannot be refunded.'}"));

        JsonNode suspects = reviewer.get(route).ok().path("suspects");

        assertThat(Client.ids(suspects)).containsExactly(tip, old, recalled);
        assertThat(suspects.findValuesAsText("cited")).containsExactly("true", "true", "false");
    }

    @Test
    void similarReportsAreGroupedAndTheSameWordsFromTwoPeopleNeedTheirOwnIds() {
        String first = Feedback.shared(agent, "Refunds are accepted for 30 days, not 7.");
        Feedback.shared(agent, "The cafe on deck two has no vegan food.");
        Feedback.shared(otherAgent, "You can get a refund for 30 days, not just 7 days.");

        List<String> groups = reviewer.get("/v2/observations").ok().findValuesAsText("group_id");
        assertThat(groups.get(0)).isEqualTo(groups.get(2)).isNotEqualTo(groups.get(1));
        assertThat(reviewer.get(first).ok().path("similar").findValuesAsText("reporter"))
                .containsExactly("other-agent");

        Feedback.shared(otherAgent, "Refunds are accepted for 30 days, not 7.");
        reviewer.get(first).refused(409, "request.ambiguous_id");
        String id =
                reviewer.get("/v2/observations?limit=1").ok().at("/items/0/id").asText();
        assertThat(reviewer.get("/v2/observations/" + id)
                        .ok()
                        .at("/report/reporter")
                        .asText())
                .isEqualTo("other-agent");
    }

    @Test
    void aPersonsVerdictReachesTheReporterAndNewEvidenceOpensTheReportAgain() {
        String route = Feedback.shared(agent, "The ferry is red.");
        String verdict = "{'verdict': 'needs_more_context', 'note': 'Which ferry?'}";
        agent.post(route + "/review", verdict).refused(403, "review.human_required");
        company.reviewer("robot", "service").post(route + "/review", verdict).refused(403, "review.human_required");
        company.key("{'principal': 'agent', 'held_by': 'human', 'roles': ['writer']}")
                .post(route + "/review", verdict)
                .refused(403, "access.verb_ceiling");

        assertThat(reviewer.post(route + "/review", verdict)
                        .ok()
                        .at("/review/by")
                        .asText())
                .isEqualTo("reviewer");
        assertThat(new Mcp(agent)
                        .ok("get_observation", "{'observationId': '" + route.substring(17) + "'}")
                        .at("/review/note")
                        .asText())
                .isEqualTo("Which ferry?");
        assertThat(inbox(reviewer, "?state=open")).isEmpty();

        Feedback.report(
                agent, "The ferry is red.", ", 'shareWithReviewers': true, 'evidenceSnippet': 'The night one.'");
        assertThat(inbox(reviewer, "?state=open")).hasSize(1);
    }

    @Test
    void theOverviewCountsWhatEachCallerCouldActOn() {
        assertThat(reviewer.get("/v2/overview").ok().path("has_memories").asBoolean())
                .isFalse();
        Client editor = company.editor("editor");
        company.fact("One.");
        reviewer.judge(company.serve(agent.remember("Two.")), "reject");
        agent.remember("Three.");
        String old = editor.remember("Four.");
        TestDatabase.sql("update memory_version set held_since = now() - interval '30 hours' where id = '" + old
                + "' returning id");
        Feedback.shared(agent, "Wrong.");
        admin.post("/v2/workareas/" + company.main + "/transitions", "{'to': 'committed'}")
                .expect(202);

        JsonNode overview = reviewer.get("/v2/overview").ok();
        assertThat(overview.at("/queue/by_age").findValuesAsText("count")).containsExactly("1", "0", "1", "0", "0");
        assertThat(Stream.of(
                                "/has_memories",
                                "/queue/workareas/0/name",
                                "/queue/count",
                                "/reports/count",
                                "/proposals/count")
                        .map(field -> overview.at(field).asText()))
                .containsExactly("true", "main", "2", "1", "1");
        assertThat(Stream.of("approved", "rejected", "reported").map(field -> total(overview, field)))
                .containsExactly(1, 1, 1);
        assertThat(editor.get("/v2/overview").ok().at("/queue/count").asInt()).isEqualTo(1);
        JsonNode agents = otherAgent.get("/v2/overview").ok();
        assertThat(Stream.of("approved", "rejected", "reported").map(field -> total(agents, field)))
                .containsExactly(1, 0, 0);
        assertThat(agents.findValuesAsText("count")).containsOnly("0");
    }

    private static int total(JsonNode overview, String field) {
        return overview.path("days").findValues(field).stream()
                .mapToInt(JsonNode::asInt)
                .sum();
    }

    private static List<String> inbox(Client client, String query) {
        return client.get("/v2/observations" + query).ok().findValuesAsText("user_feedback");
    }
}
