package dev.heartwood.vocabulary;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.client.Api;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.ServerTest;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VocabulariesIT extends ServerTest {
    private static final String SEA = "/v2/vocabularies/SEA";

    private String home;

    @BeforeEach
    void plant() {
        home = admin.post("/v2/vocabularies", Map.of("prefix", "SEA", "parent_id", company.main))
                .expect(201)
                .path("workarea_id")
                .asText();
        assertThat(agent.post(SEA + "/terms:batch", """
                {"items": [{"name": "vessel", "label": "Vessel"}, {"name": "boat", "label": "Boat", "is_a": ["vessel"]},
                  {"name": "ferry", "label": "Passenger ferry", "synonyms": ["Fähre"], "is_a": ["SEA:boat"], "definition": "It crosses."}]}
                """).ok().findValues("error"))
                .isEmpty();
        company.approveAll();
    }

    @Test
    void recallFiltersByTermAndTermsAreNoHits() {
        String cited = company.served("{'text': 'It sails at nine.', 'terms': ['SEA:ferry']}");
        String plain = company.fact("The passenger ferry sails at ten.");

        assertThat(otherAgent.find("passenger ferry sails")).containsExactlyInAnyOrder(cited, plain);
        assertThat(otherAgent.list("")).containsExactly(plain, cited);
        assertThat(otherAgent.hits("{'query': 'sails', 'terms': ['SEA:ferry']}"))
                .containsExactly(cited);
        assertThat(otherAgent.hits("{'query': 'sails', 'terms': ['SEA:vessel']}"))
                .isEmpty();
        assertThat(otherAgent.hits("{'query': 'sails', 'terms': ['SEA:vessel'], 'expand_terms': true}"))
                .containsExactly(cited);
        otherAgent
                .post("/v1/memories/recall", "{'query': 'sails', 'terms': ['SEA:raft']}")
                .refused(422, "vocabulary.unknown_term");
    }

    @Test
    void aHeldOrUnreadableTermIsUnknown() {
        term("{'name': 'raft', 'label': 'Raft'}");
        Client outsider = company.agent("outsider", company.workarea("pier", company.root));

        agent.post("/v1/memories", "{'text': 'x', 'terms': ['SEA:raft']}").refused(422, "vocabulary.unknown_term");
        otherAgent
                .post(SEA + "/terms", "{'name': 'x', 'label': 'X', 'is_a': ['raft']}")
                .refused(422, "vocabulary.unknown_term");
        outsider.post("/v1/memories", "{'text': 'x', 'terms': ['SEA:boat']}").refused(422, "vocabulary.unknown_term");
        outsider.get(SEA + "/terms").refused(404, "access.not_found");
        assertThat(suggest(outsider, "boat")).isEmpty();
        assertThat(suggest(otherAgent, "raft")).isEmpty();
    }

    @Test
    void termsAreFoundByLabelSynonymAndPlace() {
        company.approve(term("{'name': 'boathouse', 'label': 'Old boathouse'}"));
        company.approve(agent.post(
                        SEA + "/mappings",
                        "{'subject': 'ferry', 'predicate': 'exact_match', 'object': 'http://example.org/ferry'}")
                .expect(202)
                .path("artifact_id")
                .asText());
        Mcp mcp = new Mcp(otherAgent);

        assertThat(suggest(otherAgent, "BOAT")).containsExactly("SEA:boat", "SEA:boathouse");
        assertThat(suggest(otherAgent, "fah")).containsExactly("SEA:ferry");
        assertThat(suggest(otherAgent, "when does the ferry leave")).containsExactly("SEA:ferry");
        assertThat(mcp.ok("oml_vocab", "{'action': 'get', 'term': 'SEA:ferry'}")
                        .path("definition")
                        .asText())
                .isEqualTo("It crosses.");
        assertThat(mcp.ok("oml_vocab", "{'action': 'hierarchy', 'term': 'SEA:boat'}")
                        .findValuesAsText("term_id"))
                .containsExactly("SEA:vessel", "SEA:boat", "SEA:ferry");
        assertThat(mcp.ok("oml_vocab", "{'action': 'hierarchy', 'vocabulary': 'SEA'}")
                        .findValuesAsText("term_id"))
                .containsExactly("SEA:vessel", "SEA:boathouse");
        assertThat(mcp.ok("oml_vocab", "{'action': 'mappings', 'term': 'SEA:ferry'}")
                        .findValuesAsText("object"))
                .containsExactly("http://example.org/ferry");
    }

    @Test
    void theThreeModesAndDeprecationGovernWhatIsCited() {
        String old = company.served("{'text': 'It sails.', 'terms': ['SEA:ferry']}");
        String bare = company.fact("x");
        company.approve(term("{'name': 'ship', 'label': 'Ship'}"));
        company.approve(term("{'name': 'ferry', 'label': 'Ferry', 'replaced_by': 'ship'}"));
        String strict = company.workarea("strict", company.main);
        company.policy(strict, "{'vocabulary_mode': 'require'}");
        company.policy(company.main, "{'vocabulary_mode': 'off'}");

        agent.post("/v1/memories", "{'text': 'x', 'terms': ['SEA:ship']}").invalid("terms");
        agent.in(strict).post("/v1/memories", "{'text': 'x'}").refused(422, "vocabulary.terms_required");
        admin.post("/v2/memories/" + bare + "/reassign", Map.of("workarea_id", strict))
                .refused(409, "workarea.policy_conflict");
        assertThat(agent.in(strict)
                        .post("/v1/memories", "{'text': 'x', 'terms': ['SEA:ferry']}")
                        .refused(422, "vocabulary.term_deprecated")
                        .body()
                        .path("detail")
                        .asText())
                .contains("SEA:ship");
        agent.in(strict).submit("{'text': 'x', 'terms': ['SEA:ship']}");
        assertThat(otherAgent.hits("{'query': 'sails', 'terms': ['SEA:ship'], 'expand_terms': true}"))
                .containsExactly(old);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'is_a': ['%s']", "'replaced_by': '%s'"})
    void twoApprovalsAtOnceCannotCloseACycle(String relation) {
        Client second = company.reviewer("second", "human");
        for (int round = 0; round < 5; round++) {
            List<String> names = List.of("a" + round, "b" + round);
            names.forEach(name -> term("{'name': '" + name + "', 'label': 'x'}"));
            company.approveAll();
            for (int i = 0; i < 2; i++) {
                term("{'name': '" + names.get(i) + "', 'label': 'x', " + relation.formatted(names.get(1 - i)) + "}");
            }
            List<Client> judges = List.of(reviewer, second);
            List<String> serves = judges.stream()
                    .map(judge -> judge.next(home, 1).at("/0/serve_id").asText())
                    .toList();

            List<String> errors = race(2, i -> errorCode(judges.get(i).judge(serves.get(i), "approve")));

            assertThat(errors).containsExactlyInAnyOrder("", "vocabulary.cycle");
            int refused = errors.indexOf("vocabulary.cycle");
            judges.get(refused).judge(serves.get(refused), "reject");
        }
    }

    @Test
    void servingAnOldVersionAgainCannotCloseACycleEither() {
        String boat =
                otherAgent.get(SEA + "/terms/boat").ok().path("artifact_id").asText();
        company.approve(term("{'name': 'boat', 'label': 'Boat'}"));
        company.approve(term("{'name': 'vessel', 'label': 'Vessel', 'is_a': ['ferry']}"));

        admin.post("/v2/memories/" + boat + "/tip-override", "{}").refused(409, "vocabulary.cycle");
    }

    @Test
    void aReleaseIsReviewedAsADiffAndPinsItsTerms() {
        JsonNode first = agent.post(SEA + "/releases", "{'label': '1'}").expect(202);
        company.approveAll();
        company.approve(term("{'name': 'boat', 'label': 'Small boat', 'is_a': ['vessel']}"));

        agent.post(SEA + "/releases", "{'label': '1'}").refused(409, "lifecycle.state_conflict");
        JsonNode second = agent.post(SEA + "/releases", "{'label': '2'}").expect(202);

        assertThat(second.path("text").asText())
                .contains("0 added, 1 changed, 0 removed", "- SEA:boat: Boat", "+ SEA:boat: Small boat")
                .doesNotContain("ferry");
        assertThat(second.at("/metadata/digest")).isNotEqualTo(first.at("/metadata/digest"));
        assertThat(otherAgent
                        .get(SEA + "/terms?release_id="
                                + first.path("artifact_id").asText())
                        .ok()
                        .findValuesAsText("label"))
                .containsExactly("Vessel", "Boat", "Passenger ferry");
        assertThat(otherAgent.get(SEA + "/releases").ok().findValuesAsText("label"))
                .containsExactly("1");
        assertThat(admin.post(
                                "/v2/memories/"
                                        + otherAgent
                                                .get(SEA + "/terms/boat")
                                                .ok()
                                                .path("artifact_id")
                                                .asText() + "/erase",
                                "{'dry_run': true}")
                        .ok()
                        .path("derived")
                        .toString())
                .contains(second.path("artifact_id").asText());
    }

    @Test
    void aRetiredTermStaysInItsReleaseAndItsChildrenStayInReach() {
        String release = company.approve(agent.post(SEA + "/releases", "{'label': '1'}")
                .expect(202)
                .path("artifact_id")
                .asText());

        company.approve(agent.supersede(
                agent.get(SEA + "/terms/vessel").ok().path("artifact_id").asText(), "{'retire': true}"));

        assertThat(otherAgent.get(SEA + "/terms?release_id=" + release).ok().path("items"))
                .hasSize(3);
        assertThat(otherAgent.get(SEA + "/hierarchy").ok().findValuesAsText("term_id"))
                .containsExactly("SEA:boat");
        assertThat(agent.post(SEA + "/releases", "{'label': '2'}")
                        .expect(202)
                        .path("text")
                        .asText())
                .contains("1 removed", "- SEA:vessel: Vessel");
        assertThat(suggest(agent, "㌖".repeat(256))).isEmpty();
    }

    @Test
    void sayingTheSameAgainSubmitsNothingAndAPrefixIsForGood() {
        assertThat(agent.post(SEA + "/terms:batch", "{'items': [{'name': 'vessel', 'label': 'Vessel'}]}")
                        .ok()
                        .at("/items/0/changed")
                        .asBoolean())
                .isFalse();
        assertThat(race(3, i -> term("{'name': 'raft', 'label': 'Raft'}")).stream()
                        .distinct())
                .hasSize(1);
        agent.post("/v1/memories", "{'text': 'x', 'kind': 'term'}").invalid("kind");

        admin.post("/v2/workareas/" + home + "/erase", "{}").ok();
        admin.post("/v2/vocabularies", Map.of("prefix", "sea", "parent_id", company.main))
                .refused(409, "workarea.name_conflict");
    }

    @Test
    void aMappingNamesATermThatExistsUnlessItsVocabularyIsUnknownToTheAuthor() {
        admin.post("/v2/vocabularies", Map.of("prefix", "AIR", "parent_id", company.main))
                .expect(201);
        admin.post("/v2/vocabularies", Map.of("prefix", "HIDDEN", "parent_id", company.root))
                .expect(201);
        agent.post("/v2/vocabularies/AIR/terms", "{'name': 'plane', 'label': 'Plane'}")
                .expect(202);

        JsonNode results = agent.post(
                        SEA + "/mappings:batch",
                        Map.of(
                                "items",
                                Stream.of("AIR:plane", "AIR:kite", "HIDDEN:kite", "NONE:kite")
                                        .map(object -> Map.of(
                                                "subject", "boat", "predicate", "related_match", "object", object))
                                        .toList()))
                .ok();

        assertThat(results.path("items").valueStream().map(ServerTest::errorCode))
                .containsExactly("", "vocabulary.unknown_term", "", "");
    }

    private String term(String body) {
        return agent.post(SEA + "/terms", body).expect(202).path("artifact_id").asText();
    }

    private static List<String> suggest(Client client, String query) {
        return client.get("/v2/vocabularies/suggest?q=" + Api.encode(query))
                .ok()
                .findValuesAsText("term_id");
    }
}
