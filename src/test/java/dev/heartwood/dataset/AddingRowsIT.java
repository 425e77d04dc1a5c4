package dev.heartwood.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AddingRowsIT extends DatasetTest {
    @Test
    void aRetryAddsNothingTwiceAndABadRowIsRefusedAlone() {
        Map<String, String> source = Map.of("workarea_id", company.main, "source", "faq.csv", "source_digest", "1");
        String route = "/v2/datasets/"
                + agent.post("/v2/datasets", source)
                        .expect(201)
                        .path("dataset_id")
                        .asText();
        company.served("{'text': 'x', 'claim_key': 'taken'}");
        Map<String, Object> batch = Map.of(
                "offset",
                0,
                "rows",
                List.of(
                        row("a", "One."),
                        row("a", "Again."),
                        row("b", "-----BEGIN PRIVATE KEY-----"),
                        Map.of("text", "x", "claim_key", "taken"),
                        Map.of("text", "x", "workarea_id", company.root),
                        7));

        JsonNode taken = agent.post(route + "/rows", batch).ok();

        assertThat(taken.findValuesAsText("code"))
                .containsExactly(
                        "request.validation",
                        "submission.scan_veto",
                        "submission.claim_key_conflict",
                        "access.not_found",
                        "request.validation");
        agent.post(route + "/rows", batch).refused(409, "lifecycle.state_conflict");
        otherAgent.post(route + "/seal", "{}").refused(404, "access.not_found");
        assertThat(agent.post("/v2/datasets", source)
                        .ok()
                        .at("/counts/received")
                        .asInt())
                .isEqualTo(6);
        imported(List.of(row("a", "Another input.")));
        assertThat(agent.get(route).ok().path("state").asText()).isEqualTo("withdrawn");
    }

    @Test
    void aRowKeepsToItsOwnClaimAndNamesOnlySourcesThatExist() {
        company.served("{'text': 'Theirs.', 'claim_key': 'policy'}");
        company.approve(imported(List.of(row("a", "One."))));
        Client retrying = agent.once("open");
        Map<String, String> source = Map.of("workarea_id", company.main, "source", "faq.csv");
        String id = retrying.post("/v2/datasets", source)
                .expect(201)
                .path("dataset_id")
                .asText();
        Map<String, Object> batch = Map.of(
                "rows",
                List.of(
                        Map.of("row_key", "a", "claim_key", "policy", "text", "Mine."),
                        Map.of("text", "So.", "kind", "derived_fact"),
                        Map.of("text", "So.", "derives_from_rows", List.of("z")),
                        Map.of("text", "Thus.", "kind", "derived_fact", "derives_from_rows", List.of("a"))));

        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(retrying.post("/v2/datasets", source)
                            .expect(201)
                            .path("dataset_id")
                            .asText())
                    .isEqualTo(id);
            assertThat(agent.once("rows")
                            .post("/v2/datasets/" + id + "/rows", batch)
                            .ok()
                            .findValuesAsText("code"))
                    .containsExactly("submission.tip_conflict", "request.validation", "request.validation");
        }
    }

    @Test
    void aKeyIsUsedOnceAcrossBatchesEvenIfItsRowIsUnchanged() {
        company.approve(imported(List.of(row("a", "One."))));
        String route = company.openImport(agent, "faq.csv");
        agent.post(route + "/rows", Map.of("rows", List.of(row("a", "One."), row("b", "Two."))))
                .ok();

        assertThat(fates(agent.post(route + "/rows", Map.of("rows", List.of(row("a", "Other."), row("b", "Other."))))))
                .containsExactly(1, 1, 0, 2);
        agent.post(route + "/seal", "{}").expect(202);
        assertThat(TestDatabase.sql("select from dataset_key where tenant_id = '" + company.id + "'"))
                .isEmpty();
    }

    @Test
    void anImportWhoseRowsWereAllRefusedSaysSo() {
        String route = company.openImport(agent, "faq.csv");
        agent.post(route + "/rows", "{'rows': [7]}").ok();

        assertThat(agent.post(route + "/seal", "{}").expect(202).path("state").asText())
                .isEqualTo("refused");
    }
}
