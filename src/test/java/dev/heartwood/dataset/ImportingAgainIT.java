package dev.heartwood.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ImportingAgainIT extends DatasetTest {
    @Test
    void importingAgainBringsOnlyWhatChangedAndNothingThatWasErased() {
        company.approve(imported(List.of(row("a", "One."), row("b", "Two."), row("c", "Three."), row("d", "Four."))));
        List<String> first = otherAgent.list("");
        admin.post("/v2/memories/" + first.get(1) + "/erase", "{}").ok();
        company.approve(otherAgent.supersede(first.get(0), "{'text': 'Four, corrected.'}"));
        List<Object> changed = List.of(
                row("a", "One."),
                row("b", "Two, changed."),
                row("c", "Three, changed."),
                row("d", "Four."),
                row("e", "Five."));

        String second = imported(changed);

        JsonNode counts = agent.get("/v2/datasets/" + second).ok().path("counts");
        assertThat(Stream.of("added", "superseding", "unchanged", "erased_before")
                        .map(name -> counts.path(name).asInt()))
                .containsExactly(1, 1, 2, 1);
        company.approve(second);
        assertThat(texts()).containsExactlyInAnyOrder("One.", "Two, changed.", "Four, corrected.", "Five.");
        assertThat(agent.get("/v2/datasets/" + imported(changed))
                        .ok()
                        .path("state")
                        .asText())
                .isEqualTo("unchanged");

        admin.post("/v2/datasets/" + second + "/erase", "{'include_derived': true}")
                .ok();
        assertThat(texts()).isEmpty();
        assertThat(admin.get("/v2/datasets").ok().toString()).doesNotContain("faq.csv");
        assertThat(agent.get("/v2/datasets/" + imported(changed))
                        .ok()
                        .at("/counts/erased_before")
                        .asInt())
                .isEqualTo(5);
    }

    @Test
    void neitherARejectedImportNorANewWorkareaBringsBackWhatWasErased() {
        String ann = company.workarea("ann", company.main);
        Function<String, List<Object>> rows =
                workarea -> List.of(row("a", "One."), Map.of("row_key", "b", "text", "Two.", "workarea_id", workarea));
        String rejected = imported(rows.apply(ann));
        reviewer.judge(company.serve(rejected), "reject");
        String approved = company.approve(imported(rows.apply(ann)));
        assertThat(company.agent("third", ann).events().toString())
                .contains(approved)
                .doesNotContain(rejected);

        admin.post("/v2/memories/" + otherAgent.list("").get(1) + "/erase", "{}")
                .ok();
        admin.post("/v2/workareas/" + ann + "/erase", "{}").ok();
        admin.post("/v2/memories/" + approved + "/erase", "{}").refused(409, "lifecycle.state_conflict");

        assertThat(agent.get("/v2/datasets/" + rejected + "/rows").ok().path("items"))
                .isEmpty();
        assertThat(agent.get("/v2/datasets/" + imported(rows.apply(company.workarea("ann", company.main))))
                        .ok()
                        .at("/counts/erased_before")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void theCountsConfirmNoGuessAtARowThatTheImporterMayNotSee() {
        List<Object> texts = Stream.of("Served.", "Erased.", "Demoted.", "Moved.")
                .<Object>map(text -> Map.of("text", text))
                .toList();
        company.approve(imported(texts));
        List<String> newestFirst = otherAgent.list("");
        admin.post("/v2/memories/" + newestFirst.get(0) + "/reassign", Map.of("workarea_id", company.root))
                .ok();
        admin.post("/v2/memories/" + newestFirst.get(1) + "/demote", "{}").ok();
        admin.post("/v2/memories/" + newestFirst.get(2) + "/erase", "{}").ok();
        String rejected = imported(List.of(Map.of("text", "Never served.")));
        reviewer.judge(company.serve(rejected), "reject");
        String held = Client.ids(
                        agent.get("/v2/datasets/" + rejected + "/rows").ok().path("items"))
                .get(0);
        admin.post("/v2/memories/" + held + "/erase", "{}").ok();
        Map<String, Object> guesses = Map.of(
                "rows",
                Stream.concat(texts.stream(), Stream.of(Map.of("text", "Never served.")))
                        .toList());

        String theirs = company.openImport(otherAgent, "faq.csv");

        assertThat(fates(otherAgent.post(theirs + "/rows", guesses))).containsExactly(3, 1, 1, 0);
        assertThat(fates(agent.post(company.openImport(agent, "faq.csv") + "/rows", guesses)))
                .containsExactly(0, 3, 2, 0);
        String id = otherAgent
                .post(theirs + "/seal", "{}")
                .expect(202)
                .path("dataset_id")
                .asText();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> !reviewer.next(company.root, 1).isEmpty());
        company.approve(id);
        assertThat(texts()).containsExactlyInAnyOrder("Served.", "Demoted.", "Moved.", "Never served.");
    }
}
