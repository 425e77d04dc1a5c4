package dev.heartwood.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.ServerTest;
import dev.heartwood.testing.TestDatabase;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What erasure reaches through the API. {@code DataFolderIT} looks for what it leaves on the disk. */
class ErasureIT extends ServerTest {
    @Test
    void onlyAFormerReaderLearnsThatAMemoryWasErased() {
        String served = company.fact("The ferry is blue.");
        String held = agent.once("retry").remember("The ferry is red.");
        String serve = company.serve(held);

        Stream.of(served, held)
                .forEach(id -> admin.post("/v2/memories/" + id + "/erase", "{'reason': 'Asked for.'}")
                        .ok());

        otherAgent.get("/v1/memories/" + served).refused(410, "lifecycle.erased");
        otherAgent.get("/v1/memories/" + held).refused(404, "access.not_found");
        company.agent("outsider", company.workarea("other", company.root))
                .get("/v1/memories/" + served)
                .refused(404, "access.not_found");
        agent.once("retry")
                .post("/v1/memories", "{'text': 'The ferry is red.'}")
                .refused(410, "lifecycle.erased");
        assertThat(agent.hits("{'query': 'ferry', 'include_own_held': true}")).isEmpty();
        assertThat(agent.list("?own=true")).isEmpty();
        assertThat(errorCode(reviewer.judge(serve, "approve"))).isEqualTo("review.serve_invalid");
    }

    @Test
    void theDryRunListsWhatDerivesAndTheSameActCanEraseIt() {
        String digest = agent.upload("A scan.".getBytes(UTF_8));
        String source = company.served(Map.of("text", "One.", "attachments", List.of(digest)));
        String child = company.served(Map.of("text", "Two.", "derives_from", List.of(source)));
        String grandchild = otherAgent.submit(Map.of("text", "Three.", "derives_from", List.of(child)));
        String sameFile = otherAgent.submit(Map.of("text", "Four.", "attachments", List.of(digest)));
        String successor = agent.supersede(source, "{'text': 'Five.'}");
        String report = observe(agent, "'memoryIds': ['" + child + "']");
        String route = "/v2/memories/" + source + "/erase";

        JsonNode preview = admin.post(route, "{'dry_run': true}").ok();
        assertThat(texts(preview.path("derived"))).containsExactly(child, grandchild, sameFile);
        assertThat(texts(preview.path("other_versions"))).containsExactly(successor);
        assertThat(preview.path("attachments").asInt()).isZero();
        otherAgent.memory(source);

        JsonNode erased = admin.post(route, "{'include_derived': true}").ok();
        assertThat(texts(erased.path("artifact_ids"))).containsExactly(source, child, grandchild, sameFile);
        assertThat(agent.list("?own=true")).containsExactly(successor);
        agent.get("/v1/attachments/" + digest).refused(404, "access.not_found");
        new Mcp(agent).refused("get_observation", "{'observationId': '" + report + "'}", "observation_not_found");
    }

    @Test
    void anEditOfWhatDerivesAndARetirementGoTooEvenAfterwards() {
        String source = company.served("{'text': 'One.', 'claim_key': 'a-name'}");
        String derived = company.served(Map.of("text", "Tow.", "derives_from", List.of(source)));
        String edit = company.approve(otherAgent.supersede(derived, "{'text': 'Two.'}"));
        String retirement = company.approve(otherAgent.supersede(source, "{'retire': true}"));
        String route = "/v2/memories/" + source + "/erase";

        assertThat(texts(admin.post(route, "{}").ok().path("artifact_ids"))).containsExactly(source, retirement);
        admin.post(route, "{}").refused(410, "lifecycle.erased");
        assertThat(texts(admin.post(route, "{'include_derived': true}").ok().path("artifact_ids")))
                .containsExactly(derived, edit);
    }

    @Test
    void aFileStaysForAsLongAsAnotherMemoryCitesIt() {
        String digest = agent.upload("A scan.".getBytes(UTF_8));
        company.served(Map.of("text", "One.", "attachments", List.of(digest)));
        otherAgent.submit(Map.of("text", "Two.", "attachments", List.of(digest)));

        admin.post("/v2/principals/agent/erase", "{}").ok();

        assertThat(otherAgent.download("/v1/attachments/" + digest).body())
                .asString(UTF_8)
                .isEqualTo("A scan.");
        admin.post("/v2/principals/agnet/erase", "{}").refused(404, "access.not_found");
    }

    @Test
    void aCopyThatRacesAnErasureIsErasedOrRefused() {
        for (int round = 0; round < 4; round++) {
            String source = company.fact("One.");
            Map<String, Object> copies = Map.of(
                    "items", Collections.nCopies(100, Map.of("text", "A copy.", "derives_from", List.of(source))));
            race(
                    2,
                    i -> i == 0
                            ? otherAgent.post("/v1/memories:batch", copies)
                            : admin.post("/v2/memories/" + source + "/erase", "{'include_derived': true}")
                                    .ok());
        }

        assertThat(otherAgent.list("?own=true")).isEmpty();
    }

    @Test
    void erasingOneVersionLeavesTheOthersUnlessAllAreAskedFor() {
        String first = company.fact("The ferry is blue.");
        String second = company.approve(agent.supersede(first, "{'text': 'The ferry is red.'}"));
        String third = company.approve(agent.supersede(second, "{'text': 'The ferry is green.'}"));

        admin.post("/v2/memories/" + first + "/erase", "{}").ok();
        assertThat(otherAgent.find("ferry")).containsExactly(third);
        assertThat(texts(admin.post("/v2/memories/" + third + "/erase", "{'all_versions': true}")
                        .ok()
                        .path("artifact_ids")))
                .containsExactly(second, third);
    }

    @Test
    void erasingAWorkareaTakesItsSubtreeItsNameAndTheReportsThatCiteIt() {
        String customer = company.workarea("customer", company.main);
        String inner = company.workarea("inner", customer);
        company.policy(customer, "{'private': true}");
        String note = agent.in(inner).remember("The ferry is blue.");
        String kept = company.fact("The ferry is red.");
        observe(agent.in(customer), "'shareWithReviewers': true");
        observe(otherAgent, "'cwd': '/'");
        Client lodger = company.agent("lodger", inner);

        JsonNode erased =
                admin.post("/v2/workareas/" + customer + "/erase", "{}").ok();

        assertThat(Stream.of("memories", "workareas", "observations")
                        .map(field -> erased.path(field).asInt()))
                .containsExactly(1, 2, 1);
        lodger.post("/v1/memories", "{'text': 'x'}").refused(410, "lifecycle.erased");
        agent.get("/v1/memories/" + note).refused(410, "lifecycle.erased");
        assertThat(agent.find("ferry")).containsExactly(kept);
        assertThat(admin.get("/v2/workareas?include_private=true").ok().findValuesAsText("name"))
                .containsExactly("root", "main");
        assertThat(agent.in(company.workarea("customer", company.main)).list("?own=true"))
                .isEmpty();
        admin.post("/v2/keys/" + lodger.keyId() + "/revoke", "{}").ok();
    }

    @Test
    void erasingAPrincipalTakesAllThatItWrote() {
        Client leaver = company.editor("sales/a leaver");
        String theirs = agent.remember("Theirs.");
        leaver.judge(leaver.next(company.main, 1).at("/0/serve_id").asText(), "reject");
        String one = company.fact("One.");
        company.ratify(leaver.post(
                "/v2/claim-edges",
                Map.of("from_artifact_id", one, "to_artifact_id", company.fact("Two."), "label", "marmalade")));
        company.approve(leaver.remember("Mine."));
        leaver.upload("A scan.".getBytes(UTF_8));
        observe(leaver, "'cwd': '/'");

        JsonNode erased =
                admin.post("/v2/principals/sales/a%20leaver/erase", "{}").ok();

        assertThat(Stream.of("memories", "attachments", "observations")
                        .map(field -> erased.path(field).asInt()))
                .containsExactly(1, 1, 1);
        assertThat(agent.memory(theirs).has("rejection_reason")).isFalse();
        assertThat(agent.get("/v2/memories/" + one).ok().at("/lineage/0/label").asText())
                .isEqualTo("erased");
    }

    @Test
    void aPersonErasesTheirOwnObservationAndAnAgentNone() {
        Client person = company.editor("agent");
        String route = "/v2/observations/" + observe(agent, "'cwd': '/'") + "/erase";

        agent.post(route, "{}").refused(403, "access.verb_ceiling");
        reviewer.post(route, "{}").refused(404, "access.not_found");
        reviewer.post(route, "{'principal': 'agent'}").refused(403, "access.verb_ceiling");
        admin.post(route, "{'principal': 'agent', 'dry_run': true}").ok();
        person.post(route, "{}").ok();

        assertThat(TestDatabase.sql("select from observation_record where tenant_id = '" + company.id + "'"))
                .isEmpty();
    }

    private static String observe(Client client, String more) {
        return new Mcp(client)
                .ok(
                        "save_observation",
                        "{'skillName': 's', 'userFeedback': 'Wrong.', 'confirmedByUser': true, " + more + "}")
                .path("observationId")
                .asText();
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }
}
