package dev.heartwood.observation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Scope;
import dev.heartwood.observation.files.FileObservationStore;
import dev.heartwood.store.TenantId;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Company;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.ServerTest;
import dev.heartwood.testing.Tools;
import dev.heartwood.tool.Call;
import dev.heartwood.tool.ObservationTools;
import dev.heartwood.tool.Tool;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One contract for every store, driven through the tools. The JPA store is the running server's. */
class StoreContractIT extends ServerTest {
    private static final String SAVE =
            "{'skillName': 'ferry-desk', 'userFeedback': 'The ferry is late.', 'confirmedByUser': true, ";

    enum Store {
        JPA,
        PARTITIONED_FILES,
        PLAIN_FILES
    }

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void aCaptureIsIdempotentAndFailsClosedOnAChange(Store store) {
        Tools tools = open(store, company, "agent");

        List<JsonNode> saved = race(8, i -> tools.ok("save_observation", SAVE + "'captureId': 'one'}"));

        assertThat(saved.stream().filter(result -> result.path("created").asBoolean()))
                .hasSize(1);
        assertThat(saved.stream().map(result -> result.path("capturedAt")).distinct())
                .hasSize(1);
        tools.refused("save_observation", SAVE + "'captureId': 'one', 'evidenceSnippet': 'More.'}", "capture_conflict");
        assertThat(tools.ok("get_observation", about(saved.get(0), ""))
                        .path("occurrences")
                        .asInt())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void capturesOfTheSameFeedbackAreOneObservation(Store store) {
        Tools tools = open(store, company, "agent");
        JsonNode first =
                tools.ok("save_observation", SAVE + "'evidenceSnippet': 'It said 23:00.', 'artifactVersion': '1'}");
        await().pollInterval(Duration.ofMillis(2))
                .until(() -> Omk.time(Instant.now())
                                .compareTo(first.path("capturedAt").asText())
                        > 0);
        JsonNode second = tools.ok("save_observation", SAVE + "'artifactVersion': '2'}");

        JsonNode observation = tools.ok("get_observation", about(first, ""));

        assertThat(observation.path("evidence").findValues("capturedAt"))
                .containsExactly(first.path("capturedAt"), second.path("capturedAt"));
        assertThat(observation.path("artifactVersion").asText()).isEqualTo("2");
        assertThat(observation.at("/captureCoverage/coverageStatus").asText()).isEqualTo("partial");
        assertThat(observation.at("/captureCoverage/observedEventKinds/2").asText())
                .isEqualTo("submitted_evidence");
        assertThat(observation.has("review")).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void onlyARealIssueIsDraftedFromTheEvidenceThatWasJudged(Store store) {
        Tools tools = open(store, company, "agent");
        JsonNode saved = tools.ok("save_observation", SAVE + "'captureId': 'one'}");
        String draft = about(saved, ", 'prompt': 'When?', 'draftId': 'mine'");
        tools.refused("draft_sample_from_observation", draft, "observation_review_required");

        JsonNode verdict =
                tools.ok("record_observation_review", about(saved, ", 'verdict': 'real_issue', 'note': 'Yes.'"));
        assertThat(tools.ok("record_observation_review", about(saved, ", 'verdict': 'real_issue', 'note': 'Yes.'")))
                .isEqualTo(verdict);
        JsonNode judged = tools.ok("get_observation", about(saved, "")).at("/evidence/0");
        tools.ok("save_observation", SAVE + "'captureId': 'two'}");
        JsonNode drafted = tools.ok("draft_sample_from_observation", draft);

        assertThat(drafted.path("sourceEvidence")).containsExactly(((ObjectNode) judged).without("userFeedback"));
        assertThat(drafted.at("/sample/sample_id").asText())
                .isEqualTo("observation-" + saved.path("observationId").asText());
        assertThat(tools.ok("draft_sample_from_observation", draft))
                .isEqualTo(drafted.<ObjectNode>deepCopy().put("created", false));
        tools.refused("draft_sample_from_observation", draft.replace("When?", "Why?"), "draft_conflict");
        tools.ok("record_observation_review", about(saved, ", 'verdict': 'not_issue'"));
        tools.refused("draft_sample_from_observation", draft, "observation_review_required");
    }

    @ParameterizedTest
    @EnumSource
    void anUnknownObservationFailsClosed(Store store) {
        assertKnowsNothingOf(open(store, company, "agent"), Client.json("{'observationId': '../0123456789abcdef'}"));
    }

    /** The plain store is one person's by design. */
    @ParameterizedTest
    @EnumSource(names = {"JPA", "PARTITIONED_FILES"})
    void eachTenantAndPrincipalHasItsOwn(Store store) {
        JsonNode saved = open(store, company, "agent").ok("save_observation", SAVE + "'captureId': 'one'}");

        for (Tools stranger :
                List.of(open(store, company, "other-agent"), open(store, new Company(operator), "agent"))) {
            assertKnowsNothingOf(stranger, saved);
            assertThat(stranger.ok("save_observation", SAVE + "'captureId': 'one', 'artifactHash': 'x'}")
                            .path("created")
                            .asBoolean())
                    .isTrue();
        }
    }

    private static void assertKnowsNothingOf(Tools tools, JsonNode saved) {
        tools.refused("get_observation", about(saved, ""), "observation_not_found");
        tools.refused("review_observation", about(saved, ""), "observation_not_found");
        tools.refused("record_observation_review", about(saved, ", 'verdict': 'real_issue'"), "observation_not_found");
        tools.refused("draft_sample_from_observation", about(saved, ", 'prompt': 'When?'"), "observation_not_found");
    }

    private static String about(JsonNode saved, String more) {
        return "{'observationId': " + saved.path("observationId") + more + "}";
    }

    private Tools open(Store store, Company tenant, String principal) {
        if (store == Store.JPA) {
            return new Mcp(tenant.agent(principal, tenant.main));
        }
        List<Tool> tools = new ObservationTools(
                        new Observations(
                                store == Store.PLAIN_FILES
                                        ? FileObservationStore.plain(folder, Clock.systemUTC())
                                        : FileObservationStore.partitioned(folder, Clock.systemUTC())),
                        Optional.empty())
                .all();
        Call call = new Call(
                Caller.observer(new TenantId(UUID.fromString(tenant.id)), principal, EnumSet.allOf(Scope.class)),
                Optional.empty());
        return (name, arguments) -> tools.stream()
                .filter(tool -> tool.name().equals(name))
                .findFirst()
                .orElseThrow()
                .call(call, (ObjectNode) Client.json(arguments));
    }
}
