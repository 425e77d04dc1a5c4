package dev.heartwood.proposal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.ServerTest;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProposalsIT extends ServerTest {
    @Test
    void anEdgeShowsOnlyOnceAnotherHumanHasRatifiedIt() {
        Client editor = company.editor("editor");
        String from = company.fact("One.");
        String to = company.fact("Two.");
        String route = "/v2/proposals/"
                + new Mcp(editor)
                        .ok(
                                "oml_relate_propose",
                                "{'kind': 'claim', 'from': '%s', 'to': '%s', 'label': 'supports'}".formatted(from, to))
                        .path("proposal_id")
                        .asText();

        assertThat(Stream.of(agent, admin))
                .allMatch(outsider ->
                        outsider.get("/v2/proposals").ok().path("items").isEmpty()
                                && outsider.get("/v2/memories/" + from)
                                        .ok()
                                        .path("lineage")
                                        .isEmpty());
        assertThat(agent.events().toString()).doesNotContain("proposal");
        editor.post(route + "/ratify", "{}").refused(403, "review.ratifier_is_proposer");
        company.reviewer("bot", "service").post(route + "/ratify", "{}").refused(403, "review.human_required");
        agent.post(route + "/ratify", "{}").refused(403, "access.verb_ceiling");
        assertThat(race(2, i -> reviewer.post(route + "/ratify", "{}").status()))
                .containsExactlyInAnyOrder(200, 409);

        assertThat(new Mcp(agent).call("oml_graph", "{'roots': ['" + to + "']}").text())
                .contains(from + " \"supports\" " + to, "One.");
    }

    @Test
    void aRatifiedEdgePutsItsAuthorsInTheLineageOfAllThatFollows() {
        Client editor = company.editor("editor");
        Client third = company.editor("third");
        String draft = editor.remember("The editor's draft.");
        String copy = third.remember("A copy of it.");
        String conclusion = third.submit(Map.of("text", "So.", "derives_from", List.of(copy)));
        JsonNode served = editor.next(company.main, 9);

        company.ratify(third.post(
                "/v2/claim-edges", Map.of("from_artifact_id", copy, "to_artifact_id", draft, "label", "derives_from")));

        assertThat(Client.ids(served)).containsExactly(copy, conclusion);
        assertThat(served)
                .allMatch(item -> errorCode(editor.judge(item.path("serve_id").asText(), "approve"))
                        .equals("review.author_in_lineage"));
    }

    @Test
    void anEdgeCitesOnlyWhatItsProposerCanReadAndHoldsNoSecret() {
        String mine = agent.remember("Mine.");

        agent.post(
                        "/v2/claim-edges",
                        Map.of(
                                "from_artifact_id",
                                mine,
                                "to_artifact_id",
                                otherAgent.remember("Theirs."),
                                "label",
                                "x"))
                .refused(404, "access.not_found");
        agent.post(
                        "/v2/claim-edges",
                        Map.of(
                                "from_artifact_id",
                                mine,
                                "to_artifact_id",
                                company.fact("x"),
                                "label",
                                "x",
                                "note",
                                "-----BEGIN PRIVATE KEY-----"))
                .refused(422, "submission.scan_veto");
        agent.post("/v2/workareas/" + company.main + "/edges", Map.of("to_workarea_id", company.root, "label", "x"))
                .refused(404, "access.not_found");
    }

    @Test
    void aWorkareaEdgeIsShownToThoseWhoReadBothEnds() {
        String pier = company.workarea("pier", company.main);
        String closed = company.workarea("closed", company.root);
        String edges = "/v2/workareas/" + company.main + "/edges";
        company.ratify(agent.post(edges, Map.of("to_workarea_id", pier, "label", "feeds")));
        company.ratify(admin.post(edges, Map.of("to_workarea_id", closed, "label", "hides")));
        reviewer.post(
                        "/v2/proposals/"
                                + agent.post(edges, Map.of("to_workarea_id", pier, "label", "declined"))
                                        .expect(202)
                                        .path("proposal_id")
                                        .asText()
                                + "/decline",
                        "{'reason': 'No.'}")
                .ok();

        assertThat(admin.get(edges).ok().findValuesAsText("label")).containsExactly("feeds", "hides");
        assertThat(new Mcp(otherAgent).ok("oml_workarea_info", "{}").findValuesAsText("label"))
                .containsExactly("feeds");
        assertThat(agent.get("/v2/proposals?state=declined").ok().findValuesAsText("label"))
                .containsExactly("declined");
    }

    @Test
    void theDoctorFindsAProposalThatOnlyItsProposerCouldRatify() {
        Client owner = company.key("{'principal': 'reviewer', 'held_by': 'human', 'roles': ['admin']}");
        owner.post("/v2/workareas/" + company.main + "/transitions", "{'to': 'committed'}")
                .expect(202);

        assertThat(owner.get("/v2/diagnosis").ok().findValuesAsText("kind")).containsExactly("no_eligible_ratifier");
        company.reviewer("second", "human");
        assertThat(owner.get("/v2/diagnosis").ok().path("items")).isEmpty();
    }
}
