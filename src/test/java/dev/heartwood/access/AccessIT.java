package dev.heartwood.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.testing.Client;
import dev.heartwood.testing.Company;
import dev.heartwood.testing.Contract;
import dev.heartwood.testing.Reply;
import dev.heartwood.testing.ServerTest;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessIT extends ServerTest {
    @Test
    void everyRouteButTheOpenOnesRefusesAMissingOrUnknownKey() {
        List<Contract.Route> routes = anonymous.contract().routes();
        assertThat(routes.stream()
                        .filter(route -> !route.operation().has("security"))
                        .map(Contract.Route::path))
                .containsExactlyInAnyOrder("/healthz", "/readyz", "/v2/bootstrap/claim");

        Stream<Contract.Route> containers = Stream.of(
                        "/metrics", "/health", "/application.wadl", "/healthz/../v2/whoami")
                .map(path -> new Contract.Route("GET", path, null));
        Stream.concat(routes.stream().filter(route -> route.operation().has("security")), containers)
                .forEach(route -> {
                    String path = route.path()
                            .replaceAll("[{]\\w+}", UUID.randomUUID().toString());
                    Reply missing =
                            anonymous.raw(route.method(), path, new byte[0]).refused(401, "auth.missing");
                    assertThat(missing.response()
                                    .headers()
                                    .firstValue("WWW-Authenticate")
                                    .orElseThrow())
                            .startsWith("Bearer");
                    anonymous
                            .holding("hw_unknown")
                            .raw(route.method(), path, new byte[0])
                            .refused(401, "auth.invalid");
                });
    }

    @Test
    void refusalsComeInTheContractsOrder() {
        String closed = company.workarea("closed", company.root);
        String library = company.workarea("library", company.root);
        Client reader = company.key("{'principal': 'reader', 'held_by': 'agent', 'roles': ['reader']}");
        Client mixed = company.key("""
                {"principal": "mixed", "held_by": "agent", "roles": ["reader", "writer"],
                 "grants": [{"role": "writer", "workarea_id": "%s"}, {"role": "reader", "workarea_id": "%s"}]}
                """.formatted(company.main, library));

        reader.post("/v1/memories", "{}").refused(403, "access.verb_ceiling");
        mixed.post("/v1/memories", "{'text': 'x'}").refused(422, "request.workarea_unresolved");
        mixed.in(library).post("/v1/memories", "{'text': 'x'}").refused(403, "access.grant_refused");
        assertThat(mixed.in(closed)
                        .post("/v1/memories", "{'text': 'x'}")
                        .refused(404, "access.not_found")
                        .appearance())
                .isEqualTo(mixed.in(UUID.randomUUID().toString())
                        .post("/v1/memories", "{'text': 'x'}")
                        .appearance());
        mixed.in(company.main).remember("x");
    }

    @Test
    void anAgentNeverGovernsAndTheOperatorNeverSeesContent() {
        String id = company.fact("A fact.");

        for (String path : List.of(
                "/v2/keys",
                "/v2/workareas",
                "/v2/tenants",
                "/v2/review/next",
                "/v2/review/verdicts",
                "/v2/keys/" + id + "/revoke")) {
            agent.post(path, "{}").refused(403, "access.verb_ceiling");
        }
        admin.post("/v2/tenants", "{'name': 'x'}").refused(403, "access.verb_ceiling");
        admin.post("/v2/review/next", Map.of("workarea_id", company.main)).refused(403, "access.verb_ceiling");
        for (String path :
                List.of("/v1/memories/" + id, "/v1/memories", "/v2/workareas", "/v2/keys", "/v2/review/queue")) {
            operator.in(company.main).get(path).refused(403, "access.verb_ceiling");
        }
    }

    @Test
    void aDeniedSubtreeIsLeftOutUnlessAnotherGrantCoversIt() {
        String closed = company.workarea("closed", company.main);
        String window = company.workarea("window", closed);
        String open = company.fact("Ferry news for all.");
        String hidden = company.approve(agent.in(closed).remember("Ferry news for few."));
        String shown = company.approve(agent.in(window).remember("Ferry news through the window."));
        Client reader = company.key("""
                {"principal": "reader", "held_by": "agent", "roles": ["reader"], "default_workarea_id": "%s",
                 "grants": [{"role": "reader", "workarea_id": "%s", "deny": ["%s"]}, {"role": "reader", "workarea_id": "%s"}]}
                """.formatted(company.main, company.main, closed, window));

        assertThat(reader.find("ferry news")).containsExactlyInAnyOrder(open, shown);
        assertThat(reader.list("")).containsExactlyInAnyOrder(open, shown);
        reader.get("/v1/memories/" + hidden).refused(404, "access.not_found");
        reader.get("/v2/workareas/" + closed).refused(404, "access.not_found");
        assertThat(reader.get("/v2/workareas").ok().findValuesAsText("name")).containsExactly("main", "window");
    }

    @Test
    void anotherTenantsIdLooksLikeAMissingOne() {
        Company other = new Company(operator);
        String memory = other.fact("Their fact.");
        String serve = other.serve(other.agent.remember("Their draft."));
        String key = other.agent.get("/v2/whoami").ok().path("key_id").asText();

        assertLooksMissing(memory, id -> agent.get("/v1/memories/" + id));
        assertLooksMissing(memory, id -> agent.post("/v1/memories/" + id + "/supersede", "{'text': 'x'}"));
        assertLooksMissing(memory, id -> agent.post("/v1/memories", Map.of("text", "x", "derives_from", List.of(id))));
        assertLooksMissing(other.main, id -> agent.in(id).post("/v1/memories/recall", "{'query': 'fact'}"));
        assertLooksMissing(other.main, id -> agent.in(id).post("/v1/memories:batch", "{'items': [{'text': 'x'}]}"));
        assertLooksMissing(other.main, id -> agent.in(id).get("/v1/memories"));
        assertLooksMissing(other.main, id -> reviewer.post("/v2/review/next", Map.of("workarea_id", id)));
        assertLooksMissing(other.main, id -> reviewer.get("/v2/review/queue?workarea_id=" + id));
        assertLooksMissing(other.main, id -> admin.get("/v2/workareas/" + id));
        assertLooksMissing(other.main, id -> admin.post("/v2/workareas", Map.of("name", "x", "parent_id", id)));
        assertLooksMissing(
                other.main,
                id -> admin.post(
                        "/v2/keys",
                        Map.of(
                                "principal",
                                "x",
                                "held_by",
                                "agent",
                                "roles",
                                List.of("reader"),
                                "default_workarea_id",
                                id)));
        assertLooksMissing(key, id -> admin.post("/v2/keys/" + id + "/revoke", "{}"));
        assertThat(errorCode(reviewer.judge(serve, "approve"))).isEqualTo("review.serve_invalid");
    }

    @Test
    void bootstrapWorksOnceAndOnlyWithItsToken() {
        anonymous.post("/v2/bootstrap/claim", "{'enrollment_token': 'guess'}").refused(401, "auth.invalid");
        anonymous
                .post("/v2/bootstrap/claim", Map.of("enrollment_token", ENROLLMENT_TOKEN))
                .refused(403, "access.bootstrap_refused");
        assertThat(operator.get("/v2/whoami").ok().path("roles").toString()).isEqualTo("[\"operator\"]");
        assertThat(operator.get("/v2/tenants?limit=1").ok().at("/items/0").has("token"))
                .isFalse();
    }

    @Test
    void workareaNamesAreUniqueAmongSiblings() {
        List<Integer> statuses = race(
                4,
                i -> admin.post("/v2/workareas", Map.of("name", "pier", "parent_id", company.main))
                        .status());

        assertThat(statuses).containsExactlyInAnyOrder(201, 409, 409, 409);
        company.workarea("pier", company.root);
        assertThat(admin.get("/v2/workareas?name=pier").ok().path("items")).hasSize(2);
        assertThat(admin.get("/v2/workareas?name=pier&parent_id=" + company.main)
                        .ok()
                        .path("items"))
                .hasSize(1);
    }

    private static void assertLooksMissing(String foreignId, Function<String, Reply> request) {
        assertThat(request.apply(foreignId).refused(404, "access.not_found").appearance())
                .isEqualTo(request.apply(UUID.randomUUID().toString()).appearance());
    }
}
