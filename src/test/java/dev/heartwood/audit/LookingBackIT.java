package dev.heartwood.audit;

import static dev.heartwood.testing.TestDatabase.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Feedback;
import dev.heartwood.testing.ServerTest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LookingBackIT extends ServerTest {
    private static final String VERIFICATION = "/v2/journal/verification";

    @Test
    void theJournalIsEachCallersTailBackwards() {
        company.fact("The ferry is blue.");
        agent.remember("The ferry is late.");

        for (Client caller : List.of(admin, agent, otherAgent, reviewer)) {
            List<JsonNode> listed = new ArrayList<>();
            for (String cursor = ""; cursor != null; ) {
                JsonNode page = caller.get("/v2/journal?limit=2" + cursor).ok();
                page.path("items").forEach(event -> listed.add(0, event));
                cursor = page.hasNonNull("next_cursor")
                        ? "&cursor=" + page.path("next_cursor").asText()
                        : null;
            }
            assertThat(listed).isNotEmpty().isEqualTo(caller.events());
        }
    }

    @Test
    void filtersNarrowIt() {
        String held = agent.remember("One.");
        otherAgent.remember("Two.");
        String pier = company.workarea("pier", company.root);

        assertThat(listed("type=memory", "actor")).containsExactly("other-agent", "agent");
        assertThat(listed("type=memory.held&actor=agent", "subject_id")).containsExactly(held);
        assertThat(listed("type=mem", "type")).isEmpty();
        assertThat(listed("subject_id=" + held, "type")).containsExactly("memory.held");
        assertThat(listed("workarea_id=" + pier, "type")).containsExactly("workarea.created");
        admin.get("/v2/journal?actor=%00").invalid("actor");
    }

    @Test
    void eventsOfSharedReportsAndOfSamplesNameTheirWorkarea() {
        Feedback.report(otherAgent, "Kept to myself.", "");
        String report = Feedback.confirmed(reviewer, Feedback.shared(agent, "The ferry is blue."));
        reviewer.post(Feedback.draft(reviewer, report, "Which colour?"), "{'sample_id': 'colour'}")
                .expect(201);

        assertThat(listed("type=observation&actor=other-agent", "workarea_id")).containsOnly("");
        assertThat(listed("workarea_id=" + company.main, "type"))
                .contains(
                        "observation.captured",
                        "observation.opened",
                        "observation.reviewed",
                        "observation.drafted",
                        "sample.accepted");
        assertThat(otherAgent
                        .get("/v2/journal?type=observation&workarea_id=" + company.main)
                        .ok()
                        .path("items"))
                .isEmpty();
    }

    @Test
    void aLongChainIsCheckedInStretchesThatMeet() {
        long signed = admin.get("/v2/checkpoint").ok().path("seq").asLong();
        for (int batch = 0; batch < 6; batch++) {
            agent.post("/v1/memories:batch", Map.of("items", Collections.nCopies(850, Map.of("text", "x"))))
                    .ok();
        }

        JsonNode newest = admin.get(VERIFICATION).ok();
        String rest = VERIFICATION + "?cursor=" + newest.path("next_cursor").asText();
        JsonNode oldest = admin.get(rest).ok();

        long seam = oldest.path("through_seq").asLong();
        assertThat(newest.path("through_seq").asLong()).isEqualTo(signed + 5100);
        assertThat(newest.path("from_seq").asLong()).isEqualTo(seam + 1);
        assertThat(oldest.path("from_seq").asLong()).isEqualTo(1);
        assertThat(oldest.path("signed_seq").asLong()).isBetween(signed, seam);
        assertThat(List.of(newest, oldest)).noneMatch(stretch -> stretch.has("fault"));
        assertThat(oldest.has("next_cursor")).isFalse();

        damage("update journal_entry set entry = entry || ' '", seam);
        assertThat(admin.get(rest).ok().at("/fault/seq").asLong()).isEqualTo(seam);
        // Spares the other tests the embedding of all these.
        admin.post("/v2/principals/agent/erase", "{}").ok();
    }

    @Test
    void eachKindOfDamageIsNamed() {
        long last = admin.get("/v2/checkpoint").ok().path("seq").asLong();
        assertThat(admin.get(VERIFICATION).ok().has("fault")).isFalse();

        // Each step damages an earlier place than the one before, since the first fault is reported.
        sql("insert into journal_checkpoint select tenant_id, seq + 9, hash, signature from journal_checkpoint"
                + " where tenant_id = '" + company.id + "' and seq = " + last);
        assertFault(last + 1, "ends before");
        damage("update journal_checkpoint set signature = 'x'", last);
        assertFault(last, "signature");
        damage("update journal_entry set actor = 'somebody'", 4);
        assertFault(4, "actor");
        damage("update journal_entry set entry = replace(entry, '\"at\":\"2', '\"at\":\"1')", 3);
        assertFault(3, "hash");
        damage("delete from journal_entry", 2);
        assertFault(2, "missing");
    }

    @Test
    void aRewrittenEndIsNotTheOneThatWasSigned() {
        long last = admin.get("/v2/checkpoint").ok().path("seq").asLong();

        damage("""
                update journal_entry e set entry = entry || ' ', hash = encode(sha256(convert_to(
                  (select hash from journal_entry where tenant_id = e.tenant_id and seq = e.seq - 1) || entry || ' ', 'UTF8')), 'hex')
                """, last);
        assertFault(last, "head");
        damage(
                "update journal_head h set hash = (select hash from journal_entry where tenant_id = h.tenant_id and seq = h.seq)",
                last);
        assertFault(last, "not the one that was signed");
    }

    @Test
    void onlyAnAdminOfTheWholeTenantVerifies() {
        reviewer.get(VERIFICATION).refused(403, "access.verb_ceiling");
        company.key(Map.of(
                        "principal",
                        "lead",
                        "held_by",
                        "human",
                        "roles",
                        List.of("admin"),
                        "default_workarea_id",
                        company.main))
                .get(VERIFICATION)
                .refused(403, "access.grant_refused");
    }

    private List<String> listed(String query, String field) {
        return admin.get("/v2/journal?" + query)
                .ok()
                .path("items")
                .valueStream()
                .map(event -> event.path(field).asText())
                .toList();
    }

    private void damage(String statement, long seq) {
        sql(statement + " where tenant_id = '" + company.id + "' and seq = " + seq);
    }

    private void assertFault(long seq, String words) {
        JsonNode fault = admin.get(VERIFICATION).ok().path("fault");
        assertThat(fault.path("detail").asText()).contains(words);
        assertThat(fault.path("seq").asLong()).isEqualTo(seq);
    }
}
