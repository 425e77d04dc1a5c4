package dev.heartwood.sso;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Company;
import dev.heartwood.testing.SsoTest;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class BindingsIT extends SsoTest {
    private static final String BINDINGS = "/v2/identity-bindings";
    private static final String EDITORS =
            "{'group': 'staff', 'roles': ['writer', 'reviewer'], 'default_workarea_id': '%s'}";

    @Test
    void noClaimGrantsAnythingAndALiftHoldsAtOnce() {
        Client ana =
                bearing(issuer.claims("ana", "admin").claim("roles", "admin").claim("tenant_id", company.id));
        assertThat(ana.get("/v2/whoami")
                        .refused(403, "access.unbound")
                        .body()
                        .path("detail")
                        .asText())
                .contains("sub-ana", issuer.url);

        String binding = bind("{'subject': 'sub-ana', 'principal': 'ana', 'roles': ['reader']}");
        admin.post(BINDINGS + "/" + binding + "/lift", "{'dry_run': true}").ok();
        assertThat(me(ana).path("roles").toString()).isEqualTo("[\"reader\"]");
        admin.post(BINDINGS + "/" + binding + "/lift", "{'reason': 'She left.'}")
                .ok();

        ana.get("/v2/whoami").refused(403, "access.unbound");
        assertThat(admin.get(BINDINGS).ok().path("items")).isEmpty();
        assertThat(admin.events().stream().map(event -> event.path("type").asText()))
                .containsSubsequence("issuer.assigned", "binding.made", "binding.person_named", "binding.lifted");
        assertThat(admin.events().toString()).doesNotContain("sub-ana", issuer.url);
        assertThat(admin.lines(admin.export("{'kind': 'evidence'}")).stream()
                        .map(line -> Client.json(line).path("holder").asText()))
                .containsSubsequence(issuer.url, "ana", "ana", "ana");
    }

    @Test
    void bindingsAddUpAndADenialBeatsThemAll() {
        String pier = company.workarea("pier", company.root);
        String vault = company.workarea("vault", company.main);
        bind("{'group': 'staff', 'roles': ['writer'], 'default_workarea_id': '%s'}", company.main);
        bind("{'group': 'crew', 'roles': ['writer'], 'default_workarea_id': '%s'}", pier);
        Client ana = person("ana", "staff", "crew", "temps");
        ana.post("/v1/memories", "{'text': 'x'}").refused(422, "request.workarea_unresolved");
        ana.in(pier).remember("x");

        bind("{'subject': 'sub-ana', 'roles': ['writer'], 'default_workarea_id': '%s'}", vault);
        assertThat(ana.memory(ana.remember("x")).path("workarea_id").asText()).isEqualTo(vault);
        bind("{'group': 'temps', 'denials': ['%s']}", vault);

        ana.post("/v1/memories", "{'text': 'x'}").refused(404, "access.not_found");
        ana.in(company.main).remember("x");
        person("tom", "temps").get("/v2/whoami").refused(403, "access.unbound");
        assertThat(ana.get("/v2/keys/" + ana.keyId() + "/effective-access?workarea_id=" + pier)
                        .ok()
                        .findValuesAsText("because"))
                .containsExactly("granted", "granted", "role_missing", "role_missing");
    }

    @Test
    void aPersonCannotApproveWhatTheirAgentOrKeyWrote() {
        bind(EDITORS, company.main);
        bind("{'subject': 'sub-ana', 'principal': 'ana', 'roles': ['reader']}");
        company.agent("ana", company.main).remember("By her key.");
        bearing(issuer.claims("ana", "staff").claim("azp", "some-host")).remember("By her agent.");

        assertThat(person("ana", "staff").next(company.main, 10)).isEmpty();
        assertThat(person("ben", "staff").next(company.main, 10)).hasSize(2);
    }

    @Test
    void noChangeOfClaimsOrBindingsGivesAPersonASecondName() {
        bind(EDITORS, company.main);
        String named = bind("{'subject': 'sub-ben', 'principal': 'benjamin', 'roles': ['reader']}");
        admin.post(BINDINGS, "{'subject': 'sub-ben', 'principal': 'b', 'roles': ['reader']}")
                .refused(409, "lifecycle.state_conflict");
        String ana = me(person("ana", "staff")).path("principal").asText();
        me(person("ben", "staff"));

        admin.post(BINDINGS + "/" + named + "/lift", "{}").ok();

        assertThat(ana).matches("ana~[0-9a-f]{12}");
        assertThat(me(person("ben", "staff")).path("principal").asText()).isEqualTo("benjamin");
        assertThat(me(bearing(issuer.claims("ana", "staff").claim("preferred_username", "reviewer")))
                        .path("principal")
                        .asText())
                .isEqualTo(ana);
        admin.post(BINDINGS, "{'subject': 'sub-ana', 'principal': 'ana', 'roles': ['reader']}")
                .refused(409, "lifecycle.state_conflict");
        for (String chosen : new String[] {ana, "ana", "a\u0000\nb"}) {
            assertThat(me(bearing(issuer.claims(UUID.randomUUID().toString(), "staff")
                                    .claim("preferred_username", chosen)))
                            .path("principal")
                            .asText())
                    .matches("(ana|person)~[0-9a-f]{12}")
                    .isNotEqualTo(ana);
        }
    }

    @Test
    void theNamesakeOfAKeysHolderWaitsForAnAdminToSayWhoItIs() {
        bind(EDITORS, company.main);
        Client namesake = person("Reviewer", "staff");
        namesake.get("/v2/whoami").refused(403, "access.unbound");

        bind("{'subject': 'sub-Reviewer', 'principal': 'reviewer', 'roles': ['reader']}");

        assertThat(me(namesake).path("principal").asText()).isEqualTo("reviewer");
    }

    @Test
    void racingFirstRequestsAgreeAndANewTokenKeepsReceiptsAndRate() {
        bind(
                "{'group': 'staff', 'roles': ['writer'], 'default_workarea_id': '%s', 'requests_per_minute': 6}",
                company.main);

        assertThat(race(4, i -> me(person("ana", "staff"))).stream().distinct()).hasSize(1);
        person("ana", "staff").once("k").remember("x");
        assertThat(person("ana", "staff")
                        .once("k")
                        .post("/v1/memories", "{'text': 'x'}")
                        .replayed())
                .isTrue();
        person("ana", "staff").get("/v2/whoami").refused(429, "limit.rate");
        me(bearing(issuer.claims("ana", "staff").claim("azp", "some-host")));
    }

    @Test
    void anAdminBindsNothingThatItCouldNotIssueAsAKey() {
        Client local = company.key(
                "{'principal': 'local', 'held_by': 'human', 'roles': ['admin'], 'default_workarea_id': '%s'}"
                        .formatted(company.main));
        Client service = company.key("{'principal': 'deployer', 'held_by': 'service', 'roles': ['admin']}");
        String wide = bind("{'subject': 'sub-ana', 'principal': 'ana', 'roles': ['admin']}");
        String denial = bind("{'subject': 'sub-ben', 'denials': ['%s']}", company.main);

        local.post(BINDINGS, "{'group': 'staff', 'roles': ['reader']}").refused(403, "access.grant_refused");
        local.post(BINDINGS, "{'subject': 'sub-ana', 'denials': ['%s']}".formatted(company.main))
                .refused(403, "access.grant_refused");
        local.post(
                        BINDINGS,
                        "{'subject': 'sub-eve', 'principal': 'local', 'roles': ['reader'], 'default_workarea_id': '%s'}"
                                .formatted(company.main))
                .refused(403, "access.grant_refused");
        String own = local.post(BINDINGS, EDITORS.formatted(company.main))
                .expect(201)
                .path("binding_id")
                .asText();
        assertThat(local.get(BINDINGS).ok().findValuesAsText("binding_id")).containsExactly(own);
        local.post(BINDINGS + "/" + wide + "/lift", "{}").refused(404, "access.not_found");
        local.post(BINDINGS + "/" + denial + "/lift", "{}").refused(404, "access.not_found");
        service.post(BINDINGS, EDITORS.formatted(company.main)).refused(403, "access.verb_ceiling");
        service.post(BINDINGS + "/" + denial + "/lift", "{}").refused(403, "access.verb_ceiling");
        service.post("/v2/keys", "{'principal': 'ana', 'held_by': 'agent', 'roles': ['reader']}")
                .refused(403, "access.verb_ceiling");
        admin.post(BINDINGS, "{'group': 'staff', 'roles': ['operator']}").refused(403, "access.verb_ceiling");
        admin.post(BINDINGS, "{'issuer': 'container', 'group': 'staff', 'roles': ['reader']}")
                .invalid("issuer");
        admin.post(BINDINGS, "{'subject': 's', 'group': 'g', 'roles': ['reader']}")
                .invalid("subject");
        admin.post(BINDINGS, "{'group': 'g', 'principal': 'p', 'roles': ['reader']}")
                .invalid("principal");
        admin.post(BINDINGS, "{'group': 'g'}").invalid("roles");
    }

    @Test
    void anAdminWhoseBindingExpiresHandsOutNoAdminRoleThatOutlivesIt() {
        String binding = "{'group': 'locums', 'roles': ['admin'], 'expires_at': '%d-01-01T00:00:00Z'}";
        String key =
                "{'principal': 'spare', 'held_by': 'human', 'roles': ['admin'], 'expires_at': '%d-01-01T00:00:00Z'}";
        bind(binding, 2090);
        bind("{'subject': 'sub-ana', 'roles': ['admin'], 'default_workarea_id': '%s'}", company.main);
        String lasting = company.key(
                        "{'principal': 'local', 'held_by': 'human', 'roles': ['admin'], 'default_workarea_id': '%s'}"
                                .formatted(company.main))
                .keyId();
        Client ana = person("ana", "locums");

        ana.post(BINDINGS, binding.formatted(2091)).refused(403, "access.grant_refused");
        ana.post("/v2/keys", key.formatted(2091)).refused(403, "access.grant_refused");
        ana.post("/v2/keys/" + admin.keyId() + "/rotate", "{}").refused(403, "access.grant_refused");
        ana.post("/v2/keys/" + lasting + "/grants", Map.of("role", "admin", "workarea_id", company.root))
                .refused(403, "access.grant_refused");
        ana.post("/v2/keys", key.formatted(2089)).expect(201);
        ana.post(BINDINGS, "{'group': 'staff', 'roles': ['writer']}").expect(201);

        bind(binding, 2092);
        ana.post("/v2/keys", key.formatted(2091)).expect(201);
    }

    @Test
    void onlyTheOperatorsAssignmentsDecideATenant() {
        Company other = new Company(operator);
        String theirs = "/v2/tenants/" + other.id + "/issuers";
        Map<String, String> partners = Map.of("issuer", issuer.url, "group", "partners");
        other.admin.post(theirs, partners).refused(403, "access.verb_ceiling");
        operator.post("/v2/tenants/" + UUID.randomUUID() + "/issuers", partners).refused(404, "access.not_found");
        JsonNode narrowed = operator.post(theirs, partners).expect(201);
        assertThat(operator.post(theirs, partners).expect(201)).isEqualTo(narrowed);
        admin.get(theirs).refused(404, "access.not_found");
        bind(EDITORS, company.main);
        other.admin.post(BINDINGS, EDITORS.formatted(other.main)).expect(201);
        Client ana = person("ana", "staff");
        Client both = person("ben", "staff", "partners");

        assertThat(me(ana).path("tenant_id").asText()).isEqualTo(company.id);
        ana.with("X-OML-Tenant", other.id).get("/v2/whoami").refused(403, "access.unbound");
        both.get("/v2/whoami").refused(422, "request.tenant_unresolved");
        assertThat(me(both.with("X-OML-Tenant", other.id)).path("tenant_id").asText())
                .isEqualTo(other.id);

        operator.post("/v2/tenants/" + company.id + "/issuers/" + assignment + "/lift", "{}")
                .ok();
        ana.get("/v2/whoami").refused(403, "access.unbound");
        assertThat(me(both).path("tenant_id").asText()).isEqualTo(other.id);
    }

    @Test
    void theDoctorCountsBoundReviewers() {
        admin.post("/v2/keys/" + reviewer.keyId() + "/revoke", "{}").ok();
        bind("{'subject': 'sub-ana', 'principal': 'ana', 'roles': ['writer', 'reviewer']}");
        person("ana").in(company.main).remember("x");
        assertThat(admin.get("/v2/diagnosis").ok().toString()).contains("no_eligible_reviewer");

        bind(EDITORS, company.main);

        assertThat(admin.get("/v2/diagnosis").ok().toString()).doesNotContain("no_eligible_reviewer");
    }
}
