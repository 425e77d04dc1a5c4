package dev.heartwood.evaluation;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Feedback;
import dev.heartwood.testing.ServerTest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChecksIT extends ServerTest {
    @Test
    void aCorrectionsCheckFailsUntilItsApprovalAndAgainAfterARollback() {
        String wrong = company.fact("Refunds are accepted within 7 days.");
        String route = Feedback.confirmed(reviewer, Feedback.shared(agent, "Refunds are accepted for 30 days.", wrong));
        String right = Feedback.correct(reviewer, route, Map.of("supersedes", wrong));
        reviewer.post(
                        Feedback.draft(reviewer, route, "How long do I have to ask for a refund?"),
                        "{'sample_id': 'refunds'}")
                .expect(201);

        JsonNode failing = run(reviewer).at("/items/0");
        assertThat(Stream.of("/passed", "/missing/0/artifact_id", "/unwanted/0/artifact_id")
                        .map(field -> failing.at(field).asText()))
                .containsExactly("false", right, wrong);
        assertThat(run(otherAgent).toString() + otherAgent.get("/v2/samples").ok())
                .doesNotContain(right, "30 days");
        assertThat(effects()).containsExactly(Map.entry(right, "+refunds"));

        company.approve(right);
        assertThat(failures(otherAgent)).isEmpty();
        company.approve(agent.supersede(right, "{'text': 'Refunds are accepted for thirty days.'}"));
        assertThat(failures(otherAgent)).isEmpty();
        admin.post("/v2/memories/" + wrong + "/tip-override", "{}").ok();
        assertThat(failures(otherAgent)).containsExactly("refunds");

        Feedback.report(otherAgent, "Unshared.", "");
        assertThat(admin.lines(admin.export("{'kind': 'evidence'}")).stream()
                        .map(Client::json)
                        .filter(line -> line.path("type").asText().equals("feedback"))
                        .map(line -> line.at("/act/type").asText() + " "
                                + line.at("/act/principal").asText()))
                .startsWith(
                        "observation.captured agent",
                        "observation.reviewed reviewer",
                        "observation.corrected reviewer",
                        "observation.drafted reviewer",
                        "sample.accepted reviewer",
                        "checks.run reviewer")
                .endsWith("checks.run other-agent");
    }

    @Test
    void aCheckFollowsASecondAttemptAtANewMemoryAndRefusesAWorkareaThatCannotRecallIt() {
        String route = Feedback.confirmed(reviewer, Feedback.shared(agent, "Dogs travel free."));
        Feedback.correct(reviewer, route, "{}");
        String accept = Feedback.draft(reviewer, route, "Can I bring my dog?");
        reviewer.post(accept, Map.of("workarea_id", company.workarea("other", company.root)))
                .invalid("workarea_id");
        reviewer.post(accept, "{'sample_id': 'dogs', 'must_not_return': [{'contains': 'cats'}]}")
                .expect(201);

        String second = Feedback.correct(reviewer, route, "{}");

        assertThat(effects()).containsExactly(Map.entry(second, "+dogs"));
    }

    @Test
    void eachServedItemSaysWhatItAloneWouldBreak() {
        String fare = company.served("{'text': 'The night ferry costs twelve pounds.', 'claim_key': 'fare'}");
        String rule = company.served("{'text': 'Answer politely.', 'kind': 'steering', 'claim_key': 'tone'}");
        check(
                "fare",
                "What does the night ferry cost?",
                "'k': 1, 'must_return': [{'claim_key': 'fare', 'contains': 'TWELVE'}]");
        check("tone", "Hello", "'must_return': [{'claim_key': 'tone'}]");
        check("quiet", "Is there a casino?", "'must_not_return': [{'contains': 'casino'}]");

        Map<String, String> expected = Map.of(
                agent.supersede(fare, "{'text': 'The night ferry costs ten pounds.'}"), "-fare",
                otherAgent.supersede(fare, "{'text': 'The night ferry costs twelve pounds a head.'}"), "",
                agent.remember("What does the night ferry cost? Nothing."), "-fare",
                agent.supersede(rule, "{'retire': true}"), "-tone",
                agent.remember("A casino opens in May."), "-quiet",
                company.agent("far", company.workarea("other", company.root)).remember("A casino opens in June."), "");

        assertThat(effects()).isEqualTo(expected);
        assertThat(failures(agent)).isEmpty();
    }

    @Test
    void thePreviewAgreesWithWhatEachApprovalThenDoes() {
        Random random = new Random(7);
        List<String> words = List.of(
                "ferry", "cabin", "refund", "ticket", "dog", "bicycle", "breakfast", "harbour", "storm", "discount");
        Supplier<String> sentence =
                () -> random.ints(3, 0, words.size()).mapToObj(words::get).collect(joining(" "));
        List<String> tips = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            tips.add(agent.remember(sentence.get()));
        }
        company.approveAll();
        for (int i = 0; i < 12; i++) {
            String prompt = sentence.get();
            check(
                    "c" + i,
                    prompt,
                    "'k': 2, '%s': [{'artifact_id': '%s'}]"
                            .formatted(
                                    i % 2 == 0 ? "must_return" : "must_not_return",
                                    agent.find(prompt).get(1)));
        }

        int turned = 0;
        for (String tip : tips) {
            String id = random.nextBoolean()
                    ? agent.remember(sentence.get())
                    : agent.supersede(
                            tip, random.nextBoolean() ? Map.of("retire", true) : Map.of("text", sentence.get()));
            Set<String> foretold = new HashSet<>(failures(reviewer));
            JsonNode effect = reviewer.next(company.main, 1).at("/0/checks");
            effect.path("fixes").findValuesAsText("sample_id").forEach(foretold::remove);
            foretold.addAll(effect.path("breaks").findValuesAsText("sample_id"));
            turned += effect.findValues("sample_id").size();
            company.approve(id);
            assertThat(failures(reviewer)).containsExactlyInAnyOrderElementsOf(foretold);
        }
        assertThat(turned).isGreaterThan(4);
    }

    @Test
    void aCheckIsBlindToWhatItsCallerHoldsOrSimulates() {
        check("colour", "What colour is the ferry?", "'must_return': [{'contains': 'red'}]");
        Client eager = company.eagerAgent("eager");
        String simulation = admin.post(
                        "/v2/simulations", Map.of("label", "Repaint", "audience", List.of(eager.keyId())))
                .expect(201)
                .path("simulation_id")
                .asText();
        String simulated = eager.submit(Map.of("text", "The ferry is red.", "simulation_id", simulation));
        assertThat(effects()).containsExactly(Map.entry(simulated, ""));
        company.approve(simulated);
        eager.remember("The ferry is dark red.");

        assertThat(eager.find("ferry")).hasSize(2);
        assertThat(failures(eager)).containsExactly("colour");
        assertThat(run(company.agent("far", company.workarea("other", company.root)))
                        .path("items"))
                .isEmpty();
    }

    @Test
    void aSampleNamesOnlyWhatItsAuthorSeesAndHoldsNoSecret() {
        String hidden =
                company.agent("far", company.workarea("other", company.root)).remember("Hidden.");
        Client local = company.editor("local");
        String sample =
                "{'workarea_id': '" + company.main + "', 'sample_id': 's', 'prompt': '%s', 'must_return': [%s]}";

        local.post("/v2/samples", sample.formatted("x", "{'artifact_id': '" + hidden + "'}"))
                .refused(404, "access.not_found");
        local.post("/v2/samples", sample.formatted("x", "{}")).invalid("must_return");
        local.post("/v2/samples", sample.formatted("AKIA" + "Q7".repeat(8), "")).refused(422, "submission.scan_veto");
        local.post("/v2/samples", sample.formatted("x".repeat(9000), "{'contains': 'x'}"))
                .refused(413, "request.payload_too_large");
    }

    @Test
    void anAdminRecallsAsAKeyWouldWithoutItsHeldText() {
        String pier = company.workarea("pier", company.main);
        String open = company.fact("The ferry is blue.");
        company.approve(agent.in(pier).remember("The ferry is red."));
        Client narrow = company.key(Map.of(
                "principal",
                "narrow",
                "held_by",
                "agent",
                "roles",
                List.of("writer"),
                "default_workarea_id",
                company.main,
                "grants",
                List.of(Map.of("role", "writer", "workarea_id", company.main, "deny", List.of(pier)))));
        narrow.remember("The ferry is green.");
        String recall = "/v2/workareas/%s/recall?as_key=" + narrow.keyId();

        assertThat(Client.ids(admin.post(recall.formatted(company.main), "{'query': 'ferry', 'include_own_held': true}")
                        .ok()
                        .path("hits")))
                .containsExactly(open);
        admin.post(recall.formatted(pier), "{'query': 'ferry'}").refused(403, "access.grant_refused");
        reviewer.post(recall.formatted(company.main), "{'query': 'ferry'}").refused(403, "access.verb_ceiling");
    }

    @Test
    void aCheckOfAnErasedVersionIsMetByItsSuccessorsAlone() {
        String first = company.fact("The ferry is blue.");
        String lone = company.fact("The ferry is late.");
        check("colour", "ferry", "'must_return': [{'artifact_id': '" + first + "'}]");
        check("delay", "ferry", "'must_return': [{'artifact_id': '" + lone + "'}]");
        String second = company.approve(agent.supersede(first, "{'text': 'The ferry is red.'}"));
        company.approve(agent.supersede(second, "{'text': 'The ferry is green.'}"));

        Stream.of(first, second, lone)
                .forEach(id -> admin.post("/v2/memories/" + id + "/erase", "{}").ok());

        assertThat(failures(agent)).containsExactly("delay");
    }

    private void check(String name, String prompt, String expectations) {
        reviewer.post(
                        "/v2/samples",
                        "{'workarea_id': '%s', 'sample_id': '%s', 'prompt': '%s', %s}"
                                .formatted(company.main, name, prompt, expectations))
                .expect(201);
    }

    /** For each held version, the checks that it would fix, after a plus, and break, after a minus. */
    private Map<String, String> effects() {
        return reviewer.next(company.root, 200)
                .valueStream()
                .collect(toMap(
                        item -> item.at("/memory/artifact_id").asText(),
                        item -> Stream.concat(
                                        item.at("/checks/fixes").findValuesAsText("sample_id").stream()
                                                .map("+"::concat),
                                        item.at("/checks/breaks").findValuesAsText("sample_id").stream()
                                                .map("-"::concat))
                                .collect(joining())));
    }

    private static JsonNode run(Client client) {
        return client.post("/v2/checks/run", "{}").ok();
    }

    private static List<String> failures(Client client) {
        return run(client)
                .path("items")
                .valueStream()
                .filter(item -> !item.path("passed").asBoolean())
                .map(item -> item.path("sample_id").asText())
                .toList();
    }
}
