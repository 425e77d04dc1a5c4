package dev.heartwood.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Reply;
import dev.heartwood.testing.ServerTest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeysIT extends ServerTest {
    private static final String READER = "{'principal': 'reader', 'held_by': 'agent', 'roles': ['reader']}";

    @Test
    void aKeyWithoutGrantsHoldsItsRolesOnItsDefaultWorkareaOrTheRoot() {
        assertThat(agent.get("/v2/whoami").ok().path("grants"))
                .isEqualTo(
                        Client.json("[{'role': 'writer', 'workarea_id': '%s', 'deny': []}]".formatted(company.main)));
        assertThat(reviewer.get("/v2/whoami").ok().at("/grants/0/workarea_id").asText())
                .isEqualTo(company.root);
        admin.post("/v2/keys", "{'principal': 'x', 'held_by': 'agent', 'roles': ['reader'], 'grants': []}")
                .invalid("grants");
    }

    @Test
    void revocationHoldsOnTheNextRequestAndADryRunChangesNothing() {
        String revoke = "/v2/keys/" + keyId(agent) + "/revoke";

        admin.post(revoke, "{'dry_run': true}").ok();
        agent.remember("Still here.");
        assertThat(admin.post(revoke, "{'reason': 'Leaked.'}").ok().has("revoked_at"))
                .isTrue();

        agent.get("/v1/memories").refused(401, "auth.invalid");
        admin.raw(revoke, "").ok();
    }

    @Test
    void aKeyStopsWorkingWhenItExpires() {
        Client brief = company.key(Map.of(
                "principal",
                "brief",
                "held_by",
                "agent",
                "roles",
                List.of("reader"),
                "expires_at",
                Instant.now().plusSeconds(2).toString()));

        await().until(() -> brief.get("/v2/whoami").status() == 401);
        admin.post(
                        "/v2/keys",
                        "{'principal': 'x', 'held_by': 'agent', 'roles': ['reader'], 'expires_at': '2001-01-01'}")
                .invalid("expires_at");
    }

    @Test
    void anAdminKeyThatExpiresCannotOutliveItself() {
        String request =
                "{'principal': 'locum', 'held_by': 'human', 'roles': ['%s'], 'expires_at': '%s-01-01T00:00:00Z'}";
        Client locum = company.key(request.formatted("admin", 2090));

        locum.post("/v2/keys", request.formatted("admin", 2091)).refused(403, "access.grant_refused");
        locum.post("/v2/keys/" + locum.keyId() + "/rotate", "{'expires_at': '2091-01-01T00:00:00Z'}")
                .refused(403, "access.grant_refused");
        locum.post("/v2/keys/" + admin.keyId() + "/rotate", "{}").refused(403, "access.grant_refused");
        locum.post("/v2/keys", request.formatted("admin", 2089)).expect(201);
        locum.post("/v2/keys", request.formatted("writer", 2091)).expect(201);
        locum.post("/v2/keys/" + locum.keyId() + "/rotate", "{}").ok();
    }

    @Test
    void simultaneousRequestsAreEachTakenForTheirOwnKey() {
        Client rotated = company.agent("rotated", company.main);
        admin.post("/v2/keys/" + rotated.keyId() + "/rotate", "{}").ok();
        List<Client> callers = List.of(agent, reviewer, rotated, agent.holding("hw_unknown"));
        List<String> expected = List.of("agent", "reviewer", "rotated", "");

        race(
                16,
                i -> IntStream.range(0, 25)
                        .mapToObj(again -> assertThat(callers.get(i % 4)
                                        .get("/v2/whoami")
                                        .body()
                                        .path("principal")
                                        .asText())
                                .isEqualTo(expected.get(i % 4)))
                        .toList());
    }

    @Test
    void someRolesCannotBeIssued() {
        Client service = company.key("{'principal': 'provisioner', 'held_by': 'service', 'roles': ['admin']}");

        admin.post("/v2/keys", "{'principal': 'x', 'held_by': 'agent', 'roles': ['admin']}")
                .invalid("roles");
        admin.post("/v2/keys", "{'principal': 'x', 'held_by': 'human', 'roles': ['operator', 'reader']}")
                .invalid("roles");
        admin.post("/v2/keys", "{'principal': 'x', 'held_by': 'human', 'roles': ['operator']}")
                .refused(403, "access.verb_ceiling");
        service.post("/v2/keys", "{'principal': 'x', 'held_by': 'human', 'roles': ['reviewer']}")
                .refused(403, "access.verb_ceiling");
        service.post("/v2/keys", "{'principal': 'reviewer', 'held_by': 'agent', 'roles': ['writer']}")
                .refused(403, "access.verb_ceiling");
        service.post("/v2/keys", READER).expect(201);
    }

    @Test
    void anAdminIssuesAndManagesNothingBeyondItsSubtree() {
        String closed = company.workarea("closed", company.main);
        Client local = company.key("""
                {"principal": "local", "held_by": "human", "roles": ["admin"],
                 "grants": [{"role": "admin", "workarea_id": "%s", "deny": ["%s"]}]}
                """.formatted(company.main, closed));
        Function<String, Reply> issue = grant -> local.post(
                "/v2/keys",
                "{'principal': 'new', 'held_by': 'agent', 'roles': ['reader'], 'grants': [{'role': 'reader', " + grant
                        + "}]}");

        local.post("/v2/keys", READER).refused(403, "access.grant_refused");
        issue.apply("'workarea_id': '" + company.root + "'").refused(404, "access.not_found");
        issue.apply("'workarea_id': '" + company.main + "'").refused(403, "access.grant_refused");
        issue.apply("'workarea_id': '" + company.main + "', 'deny': ['" + closed + "']")
                .expect(201);
        local.post("/v2/keys/" + keyId(reviewer) + "/revoke", "{}").refused(404, "access.not_found");
        assertThat(local.get("/v2/keys").ok().findValuesAsText("principal")).containsExactly("local", "new");
    }

    @Test
    void aTenantCannotLoseItsLastAdmin() {
        company.key(
                "{'principal': 'visitor', 'held_by': 'human', 'roles': ['admin'], 'expires_at': '2999-01-01T00:00:00Z'}");
        admin.post("/v2/keys/" + keyId(admin) + "/revoke", "{}").refused(409, "key.last_admin");
        List<Client> admins =
                List.of(admin, company.key("{'principal': 'second', 'held_by': 'human', 'roles': ['admin']}"));
        List<String> ids = admins.stream().map(KeysIT::keyId).toList();

        List<Integer> statuses = race(
                2,
                i -> admins.get(i)
                        .post("/v2/keys/" + ids.get(1 - i) + "/revoke", "{}")
                        .status());

        assertThat(statuses).containsOnlyOnce(200);
    }

    @Test
    void aListingPagesAndShowsNoToken() {
        JsonNode first = admin.get("/v2/keys?limit=3").ok();
        JsonNode second = admin.get(
                        "/v2/keys?limit=3&cursor=" + first.path("next_cursor").asText())
                .ok();

        assertThat(first.findValuesAsText("principal")).containsExactly("admin", "agent", "other-agent");
        assertThat(second.findValuesAsText("principal")).containsExactly("reviewer");
        assertThat(first.findValues("token")).isEmpty();
        agent.get("/v1/memories?cursor=" + first.path("next_cursor").asText()).invalid("cursor");
    }

    private static String keyId(Client holder) {
        return holder.get("/v2/whoami").ok().path("key_id").asText();
    }
}
