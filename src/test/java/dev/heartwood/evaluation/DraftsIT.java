package dev.heartwood.evaluation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Feedback;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.ServerTest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DraftsIT extends ServerTest {
    private String route;

    @BeforeEach
    void report() {
        route = Feedback.shared(agent, "The ferry is red.");
    }

    @Test
    void aReportersDraftIsPrivateUntilAPersonConfirmsTheIssue() {
        relay("real_issue");
        String accept = draftOverMcp();
        assertThat(states(reviewer)).isEmpty();
        assertThat(states(agent)).containsExactly("unreviewed");
        reviewer.post(accept, "{}").refused(404, "access.not_found");

        Feedback.confirmed(reviewer, route);
        agent.post(accept, "{}").refused(403, "access.verb_ceiling");
        company.reviewer("robot", "service").post(accept, "{}").refused(403, "review.human_required");
        JsonNode sample = reviewer.post(accept, "{}").expect(201);

        assertThat(sample.path("sample_id").asText()).isEqualTo("observation-" + route.substring(17));
        assertThat(states(reviewer)).containsExactly("accepted");
        reviewer.post(accept, "{}").refused(409, "lifecycle.state_conflict");
        reviewer.post("/v2/samples/" + sample.path("id").asText() + "/remove", "{}")
                .ok();
        assertThat(states(reviewer)).containsExactly("acceptable");
    }

    @Test
    void aDraftThatCitesUnsharedEvidenceStaysPrivate() {
        Feedback.report(agent, "The ferry is red.", ", 'evidenceSnippet': 'A private remark.'");
        Feedback.confirmed(reviewer, route);

        String accept = draftOverMcp();
        reviewer.post(accept, "{}").refused(404, "access.not_found");

        agent.post(route + "/share", Map.of("workarea_id", company.main)).ok();
        reviewer.post(accept, "{}").refused(404, "access.not_found");
        Feedback.confirmed(reviewer, route);
        reviewer.post(accept, "{}").expect(201);
    }

    @Test
    void aReversedVerdictMakesItsDraftsUnacceptable() {
        String triagers = Feedback.draft(reviewer, Feedback.confirmed(reviewer, route), "Is it red?");
        String reporters = draftOverMcp();

        relay("not_issue");
        assertThat(states(reviewer)).containsExactly("reversed", "acceptable");
        reviewer.post(reporters, "{}").refused(409, "observation_review_required");
        reviewer.post(route + "/review", "{'verdict': 'not_issue'}").ok();
        reviewer.post(triagers, "{}").refused(409, "observation_review_required");

        Feedback.confirmed(reviewer, route);
        assertThat(states(reviewer)).containsExactly("acceptable", "acceptable");
    }

    @Test
    void evidenceThatNoPersonHasJudgedNeedsAnotherVerdict() {
        Feedback.confirmed(reviewer, route);
        Feedback.report(agent, "The ferry is red.", ", 'shareWithReviewers': true, 'evidenceSnippet': 'More.'");
        relay("real_issue");
        String accept = draftOverMcp();

        reviewer.post(accept, "{}").refused(409, "observation_review_required");
        Feedback.confirmed(reviewer, route);
        reviewer.post(accept, "{}").expect(201);
    }

    @Test
    void theExportHasOmksKeysAndNoOthers() {
        reviewer.post(
                        Feedback.draft(reviewer, Feedback.confirmed(reviewer, route), "Is it red?"),
                        "{'sample_id': 'colour', 'must_return': [{'contains': 'red'}]}")
                .expect(201);
        Map<String, String> twin = Map.of("workarea_id", company.root, "sample_id", "colour", "prompt", "Is it blue?");
        reviewer.post("/v2/samples", twin).expect(201);
        reviewer.post("/v2/samples", twin).refused(409, "sample.name_conflict");

        assertThat(reviewer.get("/v2/samples/export").ok()).isEqualTo(Client.json("""
    {'schemaVersion': 'omk.eval-sample-set/v3', 'samples': [
      {'sampleId': 'colour', 'input': {'inputKind': 'text', 'text': 'Is it red?'},
       'evaluationContext': {'rubric': {'quality': {'criterion': 'It is right.', 'weight': 1}}},
       'annotations': {'provenance': 'production-trace'}},
      {'sampleId': 'colour-2', 'input': {'inputKind': 'text', 'text': 'Is it blue?'}, 'annotations': {'provenance': 'human'}}]}
    """));
        assertThat(agent.get("/v2/samples/export").ok().findValuesAsText("text"))
                .containsExactly("Is it red?");
    }

    private void relay(String verdict) {
        new Mcp(agent)
                .ok(
                        "record_observation_review",
                        "{'observationId': '" + route.substring(17) + "', 'verdict': '" + verdict + "'}");
    }

    private String draftOverMcp() {
        return "/v2/drafts/"
                + new Mcp(agent)
                        .ok(
                                "draft_sample_from_observation",
                                "{'observationId': '" + route.substring(17)
                                        + "', 'prompt': 'What colour is the ferry?'}")
                        .path("draftId")
                        .asText()
                + "/accept";
    }

    private static List<String> states(Client client) {
        return client.get("/v2/drafts")
                .ok()
                .path("items")
                .valueStream()
                .map(draft -> draft.path("state").asText())
                .toList();
    }
}
