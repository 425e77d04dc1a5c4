package dev.heartwood.audit;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.ServerTest;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AuditIT extends ServerTest {
    @Test
    void aReaderHearsOfAMemoryOnlyFromItsApprovalAndOnlyARootAdminSeesNumbers() {
        String id = company.fact("One.");
        reviewer.judge(company.serve(agent.remember("Two.")), "reject");
        admin.post("/v2/memories/" + id + "/demote", "{'reason': 'Outdated.'}").ok();

        assertThat(types(otherAgent))
                .containsExactly("workarea.created", "key.issued", "memory.promoted", "memory.demoted");
        assertThat(types(agent)).contains("memory.held", "memory.rejected").doesNotContain("review.served");
        assertThat(otherAgent.events().toString()).doesNotContain("seq", "facts", "Outdated.");
        List<JsonNode> all = admin.events();
        assertThat(all.stream().map(event -> event.path("seq").asInt()))
                .isEqualTo(IntStream.rangeClosed(1, all.size()).boxed().toList());
        assertThat(all.get(all.size() - 1).path("reason").asText()).isEqualTo("Outdated.");
    }

    @Test
    void aLongPollSleepsThroughWhatItMayNotSeeAndWakesForWhatItMay() {
        String cursor = otherAgent.get("/v2/events").ok().path("next_cursor").asText();
        CompletableFuture<JsonNode> poll = CompletableFuture.supplyAsync(
                () -> otherAgent.get("/v2/events?wait=60&cursor=" + cursor).ok());

        String id = agent.remember("One.");
        await().during(Duration.ofSeconds(1)).until(() -> !poll.isDone());
        company.approve(id);

        assertThat(poll.join().findValuesAsText("subject_id")).containsExactly(id);
        assertThat(otherAgent
                        .get("/v2/events?wait=1&cursor="
                                + poll.join().path("next_cursor").asText())
                        .ok()
                        .path("items"))
                .isEmpty();
        otherAgent.get("/v2/events?wait=61").invalid("wait");
    }

    @Test
    void aKeyThatIsRevokedWhileItWaitsHearsNothingMore() {
        String route = "/v2/events?workarea_id=" + company.main;
        String cursor = otherAgent.get(route).ok().path("next_cursor").asText();
        String serve = company.serve(agent.remember("One."));
        CompletableFuture<JsonNode> poll = CompletableFuture.supplyAsync(
                () -> otherAgent.get(route + "&wait=60&cursor=" + cursor).ok());
        await().during(Duration.ofSeconds(1)).until(() -> !poll.isDone());

        admin.post("/v2/keys/" + otherAgent.keyId() + "/revoke", "{}").ok();
        reviewer.judge(serve, "approve");

        assertThat(poll.join().path("items")).isEmpty();
    }

    @Test
    void aLongPollEndsWithItsKeyOrWithTheGraceOfItsToken() {
        Client brief = company.key("{'principal': 'brief', 'held_by': 'agent', 'roles': ['reader'], 'expires_at': '%s'}"
                .formatted(Instant.now().plusSeconds(5)));
        admin.post("/v2/keys/" + otherAgent.keyId() + "/rotate", "{'grace_seconds': 5}")
                .ok();

        List<CompletableFuture<HttpResponse<String>>> polls = Stream.of(brief, otherAgent)
                .map(caller -> caller.start(
                        "GET",
                        "/v2/events?wait=60&cursor="
                                + caller.get("/v2/events")
                                        .ok()
                                        .path("next_cursor")
                                        .asText(),
                        HttpRequest.BodyPublishers.noBody()))
                .toList();

        await().atMost(Duration.ofSeconds(30)).until(() -> polls.stream().allMatch(CompletableFuture::isDone));
        assertThat(polls).allMatch(poll -> poll.join().statusCode() == 200);
        brief.get("/v2/events").expect(401);
        otherAgent.get("/v2/events").expect(401);
    }

    @Test
    void theEvidenceNamesWhoWroteSawAndApprovedAndHowAccessChanged() {
        company.policy(company.main, "{'approvals': 2}");
        String id = agent.remember("The ferry is blue.");
        reviewer.judge(company.serve(id), "approve");
        Client second = company.reviewer("second", "human");
        second.judge(second.next(company.main, 1).at("/0/serve_id").asText(), "approve");
        admin.post(
                        "/v2/keys/" + agent.keyId() + "/denials",
                        Map.of("workarea_id", company.main, "reason", "Under audit."))
                .ok();
        otherAgent.remember("Not served.");

        List<JsonNode> bundle = admin.lines(admin.export("{'kind': 'evidence'}")).stream()
                .map(Client::json)
                .toList();

        assertThat(ofType(bundle, "memory")).singleElement().satisfies(memory -> {
            assertThat(memory.at("/written_by/principal").asText()).isEqualTo("agent");
            assertThat(memory.path("served_to").findValuesAsText("principal")).containsExactly("reviewer", "second");
            assertThat(memory.path("approved_by").findValuesAsText("principal")).containsExactly("reviewer", "second");
            assertThat(memory.findValuesAsText("fingerprint"))
                    .hasSize(6)
                    .containsOnly(memory.path("fingerprint").asText());
        });
        assertThat(ofType(bundle, "access").stream()
                        .map(line -> line.path("holder").asText() + " "
                                + line.at("/act/type").asText() + " "
                                + line.at("/act/reason").asText()))
                .contains("second key.issued ", "agent key.denied Under audit.");
    }

    @Test
    void theMemoriesExportHoldsEveryMemoryAsItWasButNothingErasedSince() {
        String customer = company.workarea("customer", company.main);
        company.policy(customer, "{'private': true}");
        String served = company.fact("Served.");
        String doomed = agent.remember("marmalade");
        for (int batch = 0; batch < 2; batch++) {
            agent.in(customer)
                    .post("/v1/memories:batch", Map.of("items", Collections.nCopies(600, Map.of("text", "x"))))
                    .ok();
        }
        String bundle = admin.export("{'kind': 'memories'}");

        admin.post("/v2/memories/" + served + "/demote", "{}").ok();
        admin.post("/v2/memories/" + doomed + "/erase", "{}").ok();
        agent.remember("Later.");

        List<JsonNode> lines = admin.lines(bundle).stream().map(Client::json).toList();
        assertThat(ofType(lines, "memory").stream()
                        .collect(groupingBy(
                                memory -> memory.path("text").asText() + " "
                                        + memory.path("state").asText(),
                                Collectors.counting())))
                .isEqualTo(Map.of("Served. promoted", 1L, "x held", 1200L));
        assertThat(ofType(lines, "workarea").stream()
                        .map(workarea -> workarea.path("name").asText()))
                .containsExactly("root", "main", "customer");
        reviewer.get(bundle).refused(403, "access.verb_ceiling");
        admin.post("/v2/workareas/" + customer + "/erase", "{}").ok();
    }

    @Test
    void settingsChangeAllOrNothingAndAWebhookNeedsTheOperatorsLeave() {
        admin.post("/v2/settings/apply", "{'review_overdue_seconds': 5, 'webhok_url': 'x'}")
                .invalid("webhok_url");
        admin.post("/v2/settings/apply", "{'review_overdue_seconds': 5, 'webhook_url': 'http://hooks.invalid/'}")
                .invalid("webhook_url");
        assertThat(admin.post("/v2/settings/validate", "{'review_overdue_seconds': 5}")
                        .ok()
                        .path("changed"))
                .hasSize(1);
        assertThat(admin.get("/v2/settings").ok().path("review_overdue_seconds").asInt())
                .isEqualTo(86_400);

        admin.post("/v2/settings/apply", "{'review_overdue_seconds': 1}").ok();
        agent.remember("x");

        assertThat(types(admin)).containsOnlyOnce("settings.applied");
        await().until(() ->
                admin.get("/v2/diagnosis").ok().findValuesAsText("kind").equals(List.of("review_overdue")));
    }

    private static List<String> types(Client client) {
        return client.events().stream()
                .map(event -> event.path("type").asText())
                .toList();
    }

    private static List<JsonNode> ofType(List<JsonNode> lines, String type) {
        return lines.stream()
                .filter(line -> line.path("type").asText().equals(type))
                .toList();
    }
}
