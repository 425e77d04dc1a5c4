package dev.heartwood.claim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.Reply;
import dev.heartwood.testing.ServerTest;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClaimsIT extends ServerTest {
    @Test
    void anAdminDemotesATipAndServesAnEarlierVersionAgain() {
        String first = company.fact("The ferry is blue.");
        String second = company.approve(agent.supersede(first, "{'text': 'The ferry is red.'}"));

        assertThat(act(first, "tip-override", "{'dry_run': true}")
                        .ok()
                        .at("/also_changed/0/artifact_id")
                        .asText())
                .isEqualTo(second);
        assertThat(otherAgent.find("ferry")).containsExactly(second);
        act(first, "tip-override", "{'reason': 'Never repainted.'}").ok();
        assertThat(otherAgent.find("ferry")).containsExactly(first);
        act(first, "demote", "{}").ok();

        assertThat(otherAgent.find("ferry")).isEmpty();
        otherAgent.get("/v2/memories/" + first).refused(404, "access.not_found");
        assertThat(admin.get("/v2/memories/" + first).ok().path("history").findValuesAsText("state"))
                .containsExactly("superseded", "demoted");
    }

    @Test
    void anOverrideNeverServesWhatWasNotApprovedAsThePolicyAsks() {
        String rejected = agent.remember("x");
        reviewer.judge(company.serve(rejected), "reject");
        String demoted = company.fact("y");
        act(demoted, "demote", "{}").ok();
        company.policy(company.main, "{'approvals': 2}");

        Stream.of(rejected, agent.remember("z"))
                .forEach(id -> act(id, "tip-override", "{}").refused(409, "lifecycle.state_conflict"));
        act(demoted, "tip-override", "{}").refused(409, "workarea.policy_conflict");
    }

    @Test
    void aClaimMovedUnderAStricterPolicyGoesBackToReview() {
        String strict = company.workarea("strict", company.main);
        company.policy(strict, "{'approvals': 2}");
        String first = company.fact("The ferry is blue.");
        String tip = company.approve(agent.supersede(first, "{'text': 'The ferry is red.'}"));

        assertThat(act(first, "reassign", Map.of("workarea_id", strict)).ok().findValuesAsText("state"))
                .containsExactly("demoted", "held");

        assertThat(otherAgent.find("ferry")).isEmpty();
        act(tip, "reassign", Map.of("workarea_id", company.main)).refused(409, "workarea.policy_conflict");
        Client second = company.reviewer("second", "human");
        second.judge(second.next(strict, 1).at("/0/serve_id").asText(), "approve");
        assertThat(otherAgent.in(strict).find("ferry")).containsExactly(tip);
    }

    @Test
    void aReturnedClaimTellsItsOldReadersAndKeepsRuleTwo() {
        String strict = company.workarea("strict", company.root);
        company.policy(strict, "{'approvals': 2}");
        Client bob = company.key("{'principal': 'bob', 'held_by': 'human', 'roles': ['writer', 'reviewer']}");
        Client newReader = company.agent("third", strict);
        String draft = bob.in(strict).remember("A draft.");
        String tip = company.fact("A copy of it.");

        act(tip, "reassign", Map.of("workarea_id", strict)).ok();
        company.ratify(bob.post(
                "/v2/claim-edges", Map.of("from_artifact_id", tip, "to_artifact_id", draft, "label", "copies")));

        assertThat(bob.next(strict, 9)).isEmpty();
        assertThat(otherAgent.events().toString()).contains("memory.departed").doesNotContain(strict);
        assertThat(newReader.events().toString()).doesNotContain(tip);
    }

    @Test
    void aClaimMovesWholeUnlessItsKeyIsTaken() {
        String pier = company.workarea("pier", company.main);
        String tip = company.served("{'text': 'The ferry is blue.', 'claim_key': 'colour'}");
        String pending = agent.supersede(tip, "{'text': 'The ferry is red.'}");

        act(tip, "reassign", Map.of("workarea_id", pier)).ok();
        company.approve(pending);

        assertThat(otherAgent.in(pier).find("ferry")).containsExactly(pending);
        act(company.served("{'text': 'x', 'claim_key': 'colour'}"), "reassign", Map.of("workarea_id", pier))
                .refused(409, "submission.claim_key_conflict");
    }

    @Test
    void historyAndLineageLeaveOutWhatTheCallerMayNotRead() {
        String tip = company.fact("One.");
        String successor = agent.supersede(tip, "{'text': 'Two.'}");
        String derived = agent.submit(Map.of("text", "Three.", "derives_from", List.of(tip)));
        String route = "/v2/memories/" + tip;

        for (Client outsider : List.of(otherAgent, admin)) {
            assertThat(Stream.of("", "/history", "/lineage")
                            .map(view -> outsider.get(route + view).ok().toString()))
                    .noneMatch(json -> json.contains(successor) || json.contains(derived));
            outsider.get("/v2/memories/" + derived).refused(404, "access.not_found");
        }
        assertThat(Client.ids(reviewer.get(route + "/history").ok().path("items")))
                .containsExactly(successor, tip);
        assertThat(Client.ids(reviewer.get(route + "/lineage").ok().path("memories")))
                .containsExactly(tip, derived);
        assertThat(reviewer.get(route + "/lineage?limit=1")
                        .ok()
                        .path("truncated")
                        .asBoolean())
                .isTrue();
        assertThat(new Mcp(reviewer)
                        .call("oml_graph", "{'roots': ['" + derived + "']}")
                        .text())
                .doesNotContain("Three.");
        assertThat(reviewer.get(route).ok().toString()).contains("As I see it.");
        assertThat(otherAgent.get(route).ok().toString()).contains("reviewer").doesNotContain("As I see it.");
    }

    @Test
    void labRecallRanksAsTheProviderRingDoesAndSaysWhy() {
        company.fact("Refunds are accepted for 30 days.");
        company.fact("You can get your money back at the pier.");

        JsonNode explained = agent.post("/v2/workareas/" + company.main + "/recall", "{'query': 'Is there a refund?'}")
                .ok();

        assertThat(explained.findValues("score"))
                .hasSize(2)
                .isEqualTo(agent.recall("{'query': 'Is there a refund?'}").findValues("score"));
        assertThat(explained.findValues("words").toString()).isEqualTo("[[\"refund\"], []]");
        assertThat(explained.at("/hits/1/why/similarity").asDouble()).isPositive();
    }

    @Test
    void aClaimThatWentBackToReviewStillMovesWholeAndShowsNoDemotedText() {
        List<String> strict = Stream.of("a", "b", "c")
                .map(name -> company.workarea(name, company.main))
                .toList();
        strict.forEach(workarea -> company.policy(workarea, "{'approvals': 2}"));
        String first = company.fact("The ferry is blue.");
        String tip = company.approve(agent.supersede(first, "{'text': 'The ferry is red.'}"));
        act(tip, "reassign", Map.of("workarea_id", strict.get(0))).ok();

        assertThat(act(tip, "reassign", Map.of("workarea_id", strict.get(1)))
                        .ok()
                        .findValuesAsText("artifact_id"))
                .containsExactly(tip, first);
        assertThat(act(first, "reassign", Map.of("workarea_id", strict.get(2)))
                        .ok()
                        .findValuesAsText("artifact_id"))
                .containsExactly(first, tip);
        otherAgent.get("/v2/memories/" + first).refused(404, "access.not_found");
        assertThat(admin.get("/v2/memories/" + first).ok().path("text").asText())
                .isEqualTo("The ferry is blue.");
    }

    private Reply act(String id, String act, Object body) {
        return admin.post("/v2/memories/" + id + "/" + act, body);
    }
}
