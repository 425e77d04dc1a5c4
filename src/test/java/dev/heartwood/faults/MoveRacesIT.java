package dev.heartwood.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.testing.Client;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A workarea's move against another move, a submission or an erasure. */
class MoveRacesIT extends RaceTest {
    @Test
    void twoMovesAtOnceMakeNoCycle() {
        rounds(round -> {
            String a = company.workarea("a" + round, company.root);
            String b = company.workarea("b" + round, company.root);
            company.workarea("child", a);
            company.workarea("child", b);

            assertThat(duel(round, () -> move(a, b), () -> move(b, a)))
                    .containsExactlyInAnyOrder(DONE, "request.validation");

            assertThatTheTreeIsWhole();
        });
    }

    @Test
    void whatIsSubmittedDuringAMoveIsRecalledOnlyFromTheNewPlace() {
        Client roamer = company.agent("roamer", company.root);
        rounds(round -> {
            String to = company.workarea("to" + round, company.root);
            String pier = company.workarea("pier", company.main);

            assertThat(duel(
                            round,
                            () -> move(pier, to),
                            () -> post(roamer.in(pier), "/v1/memories", "{'text': 'The ferry is blue.'}")))
                    .containsOnly(DONE);

            company.approveAll();
            assertThat(roamer.in(to).find("ferry")).hasSize(1);
            assertThat(agent.find("ferry")).isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSubtreeThatMovesDuringAnErasureIsErasedWholeOrNotAtAll(boolean inwards) {
        Client roamer = company.agent("roamer", company.root);
        rounds(round -> {
            String doomed = company.workarea("doomed", company.root);
            String pier = company.workarea("pier" + round, inwards ? company.main : doomed);
            String id =
                    company.approve(roamer.in(company.workarea("kiosk", pier)).remember("The ferry is blue."));

            List<String> outcomes = duel(
                    round,
                    () -> move(pier, inwards ? doomed : company.main),
                    () -> post(admin, "/v2/workareas/" + doomed + "/erase", "{}"));

            assertThat(outcomes).isIn(List.of(DONE, DONE), List.of("lifecycle.erased", DONE));
            boolean erased = outcomes.get(0).equals(DONE) == inwards;
            assertThat(state(id)).isEqualTo(erased ? "erased" : "promoted");
            assertThat(agent.hits("{'query': 'ferry', 'k': 100}").contains(id)).isEqualTo(!erased);
            assertThatTheTreeIsWhole();
            post(admin, "/v2/memories/" + id + "/erase", "{}");
        });
    }

    private String move(String workarea, String parent) {
        return post(admin, "/v2/workareas/" + workarea + "/reparent", Map.of("parent_id", parent));
    }

    private void assertThatTheTreeIsWhole() {
        assertThat(column("""
                select id from workarea w where %s and position > (select min(position) from workarea where tenant_id = w.tenant_id)
                and not exists (select from workarea parent where parent.tenant_id = w.tenant_id
                  and w.path = parent.path || w.id || '/' and strpos(parent.path, w.id::text) = 0 and (w.erased or not parent.erased))
                """)).isEmpty();
    }
}
