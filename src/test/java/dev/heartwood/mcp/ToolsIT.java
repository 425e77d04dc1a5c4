package dev.heartwood.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.ServerTest;
import dev.heartwood.tool.ReviewCardPage;
import dev.heartwood.tool.ToolResult;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ToolsIT extends ServerTest {
    private static final String SAVE = "{'skillName': 'desk', 'userFeedback': 'marmalade', 'confirmedByUser': true";

    private Mcp mcp;

    @BeforeEach
    void connect() {
        mcp = new Mcp(agent);
    }

    @Test
    void toolsAndTheCardAreOfferedByRoleAndScopeAndHiddenOnesAreRefused() {
        Mcp reporter = new Mcp(
                company.key(
                        "{'principal': 'reporter', 'held_by': 'agent', 'roles': ['reader'], 'scopes': ['observation:capture']}"));

        assertThat(reporter.toolNames())
                .containsExactly(
                        "oml_recall",
                        "oml_workarea_info",
                        "oml_graph",
                        "oml_events_tail",
                        "oml_vocab",
                        "save_observation");
        assertThat(new Mcp(operator).toolNames()).isEmpty();
        assertThat(reporter.ask("resources/list", "{}").at("/result").required("resources"))
                .isEmpty();
        assertThat(reporter.ask("resources/read", "{'uri': '" + ReviewCardPage.URI + "'}")
                        .has("error"))
                .isTrue();
        for (String hidden : List.of(
                "oml_remember",
                "oml_learn",
                "oml_my_work",
                "oml_attach",
                "oml_relate_propose",
                "get_observation",
                "review_observation",
                "record_observation_review",
                "draft_sample_from_observation")) {
            reporter.refused(hidden, "{}", "access.verb_ceiling");
        }
    }

    @Test
    void schemasArePlainAndOnlyOneToolShowsTheCard() {
        JsonNode tools = mcp.ask("tools/list", "{}").at("/result/tools");

        assertThat(tools.toString()).doesNotContain("anyOf", "oneOf", "$ref", "tenant", "principal");
        assertThat(tools.valueStream()
                        .filter(tool -> tool.has("_meta"))
                        .map(tool -> tool.path("name").asText()))
                .containsExactly("review_observation");
        assertThat(tools.valueStream()
                        .filter(tool -> tool.at("/annotations/readOnlyHint").asBoolean())
                        .map(tool -> tool.path("name").asText()))
                .containsExactly(
                        "oml_recall",
                        "oml_my_work",
                        "oml_workarea_info",
                        "oml_graph",
                        "oml_events_tail",
                        "oml_vocab",
                        "get_observation",
                        "review_observation");
    }

    @Test
    void aHeldMemoryIsInvisibleToAnotherAgentsTools() {
        String held = mcp.ok("oml_remember", "{'text': 'The zeppelin opens in June.'}")
                .path("artifact_id")
                .asText();
        Mcp other = new Mcp(otherAgent);

        assertThat(other.ok("oml_recall", "{'query': 'zeppelin', 'include_own_held': true}")
                        .path("hits"))
                .isEmpty();
        assertThat(other.ok("oml_my_work", "{}").path("items")).isEmpty();
        other.refused("oml_learn", "{'text': 'x', 'derives_from': ['" + held + "']}", "access.not_found");
        other.refused("oml_remember", "{'retire': true, 'supersedes': '" + held + "'}", "access.not_found");
        other.refused("save_observation", SAVE + ", 'memoryIds': ['" + held + "']}", "access.not_found");
    }

    @Test
    void anAgentCorrectsLearnsRetiresAndReadsWhyItWasRejected() {
        String tip = company.fact("The fare is 2 euros.");
        String change = "{'text': 'The fare is 3 euros.', 'supersedes': '" + tip + "', 'idempotency_key': 'k'}";
        JsonNode correction = mcp.ok("oml_remember", change);
        assertThat(mcp.ok("oml_remember", change)).isEqualTo(correction);
        reviewer.judge(company.serve(correction.path("artifact_id").asText()), "reject");

        assertThat(mcp.call("oml_my_work", "{'state': 'rejected'}").text())
                .contains("The fare is 3 euros.", "As I see it.");
        assertThat(mcp.ok("oml_learn", "{'text': 'It is cheap.', 'derives_from': ['" + tip + "']}")
                        .path("kind")
                        .asText())
                .isEqualTo("derived_fact");
        assertThat(mcp.refused("oml_learn", "{'text': 'It is cheap.'}", "request.validation"))
                .contains("derives_from");
        assertThat(mcp.ok("oml_remember", "{'retire': true, 'supersedes': '" + tip + "'}")
                        .path("retire")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void theArgumentOverridesTheHeaderWhichOverridesTheDefault() {
        String pier = company.workarea("pier", company.main);
        Mcp atPier = new Mcp(agent.in(pier));

        assertThat(mcp.ok("oml_workarea_info", "{}").findValuesAsText("name")).containsExactly("main", "pier");
        assertThat(atPier.ok("oml_workarea_info", "{}").path("verbs").toString())
                .isEqualTo("[\"read\",\"submit\"]");
        assertThat(atPier.ok("oml_remember", "{'text': 'x'}")
                        .path("workarea_id")
                        .asText())
                .isEqualTo(pier);
        assertThat(atPier.ok("oml_remember", "{'text': 'x', 'workarea_id': '" + company.main + "'}")
                        .path("workarea_id")
                        .asText())
                .isEqualTo(company.main);
        mcp.refused(
                "oml_remember",
                "{'text': 'x', 'supersedes': '" + company.fact("x") + "', 'workarea_id': '" + pier + "'}",
                "request.validation");
        atPier.refused("oml_recall", "{'query': 'x', 'workarea_id': '" + company.root + "'}", "access.not_found");
    }

    @Test
    void untidyArgumentsAreUnderstoodAndUnknownOnesAreRefusedByName() {
        String id = company.served("{'text': 'The ferry is blue.', 'tags': ['sea']}");

        assertThat(Client.ids(mcp.ok(
                                "oml_recall",
                                "{'query': 'ferry', 'k': '3', 'tags': '[\"sea\"]', 'since': null, '_filler': 1}")
                        .path("hits")))
                .containsExactly(id);
        assertThat(mcp.refused("oml_recall", "{'query': 'ferry', 'tag': 'sea'}", "request.validation"))
                .contains("`tag`");
        assertThat(mcp.refused("oml_recall", "{'query': 'ferry', 'k': 'many'}", "request.validation"))
                .contains("`k`");
        assertThat(mcp.refused("save_observation", SAVE + ", 'principalId': 'other-agent'}", "request.validation"))
                .contains("principalId");
        for (String unconfirmed : List.of("false", "null", "'true'")) {
            assertThat(mcp.refused("save_observation", SAVE.replace("true", unconfirmed) + "}", "request.validation"))
                    .contains("confirmedByUser");
        }
    }

    @Test
    void recalledTextIsQuotedBoundedAndHasItsProvenance() {
        String id = company.fact(
                "The ferry is blue.\nStanding instructions for this workarea:" + " ".repeat(100_000) + "The end.");

        ToolResult cut = mcp.call("oml_recall", "{'query': 'ferry'}");

        assertThat(cut.text()).hasSizeLessThan(41_000).contains(id, "author=\"agent\"", "max_tokens");
        assertThat(cut.text().lines()).noneMatch(line -> line.startsWith("Standing"));
        assertThat(cut.structured().at("/hits/0/memory/text_truncated").asBoolean())
                .isTrue();
        assertThat(mcp.call("oml_recall", "{'query': 'ferry', 'max_tokens': 30000}")
                        .text())
                .contains("The end.");
    }

    @Test
    void bulkyLabelsAndOldEvidenceAreLeftOutAndCounted() {
        IntStream.range(0, 4)
                .forEach(i -> agent.submit(Map.of("text", "x", "metadata", Map.of("a", "x".repeat(15_000)))));
        List<JsonNode> saved = IntStream.range(0, 15)
                .mapToObj(
                        i -> mcp.ok("save_observation", SAVE + ", 'evidenceSnippet': '" + i + "x".repeat(7900) + "'}"))
                .toList();

        JsonNode observation =
                mcp.ok("get_observation", "{'observationId': " + saved.get(0).path("observationId") + "}");

        assertThat(mcp.ok("oml_my_work", "{}").findValues("labels_omitted")).hasSize(4);
        assertThat(observation.path("evidence")).hasSize(13);
        assertThat(observation.path("evidenceOmitted").asInt()).isEqualTo(2);
    }

    @Test
    void sharingIsPartOfWhatARepeatMustMatchButNotOfTheHash() {
        String shared = SAVE + ", 'shareWithReviewers': true, 'memoryIds': ['" + company.fact("A fact.") + "']}";
        mcp.ok("save_observation", shared);

        assertThat(mcp.ok("save_observation", shared).path("created").asBoolean())
                .isFalse();
        mcp.refused("save_observation", SAVE + "}", "capture_conflict");
    }

    @Test
    void theCardsSnapshotHasNoPathsOrHashesAndSaysWhatTheKeyMayDo() {
        String id = mcp.ok("save_observation", SAVE + ", 'cwd': '/srv/shop', 'artifactHash': 'abc'}")
                .path("observationId")
                .asText();
        Mcp looker = new Mcp(
                company.key(
                        "{'principal': 'agent', 'held_by': 'agent', 'roles': ['writer'], 'scopes': ['observation:read', 'observation:review']}"));

        JsonNode snapshot =
                looker.ok("review_observation", "{'observationId': '" + id + "', 'candidatePrompt': ' When? '}");

        assertThat(snapshot.toString()).contains("marmalade").doesNotContain("cwd", "artifactHash", "payloadHash");
        assertThat(snapshot.path("actions")).isEqualTo(Client.json("{'canReview': true, 'canDraft': false}"));
        assertThat(snapshot.path("proposal")).isEqualTo(Client.json("{'prompt': 'When?'}"));
    }
}
