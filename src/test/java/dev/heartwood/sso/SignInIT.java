package dev.heartwood.sso;

import static dev.heartwood.testing.TestDatabase.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jwt.JWTClaimsSet;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.MockIssuer;
import dev.heartwood.testing.SsoTest;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SignInIT extends SsoTest {
    private String binding;

    @BeforeEach
    void bindStaff() {
        binding = bind("{'group': 'staff', 'roles': ['reviewer']}");
    }

    @Test
    void aBrowserSignsInAndGivesAVerdictAsTheSamePersonAsItsToken() {
        agent.remember("The ferry is blue.");

        HttpResponse<String> landed = signIn("&return_to=/v2/review/queue");
        Client page = anonymous.with("Cookie", cookie(landed)).with("X-Requested-With", "fetch");

        assertThat(location(landed)).isEqualTo(anonymous.url() + "/v2/review/queue");
        assertThat(landed.headers().allValues("Set-Cookie"))
                .allMatch(set -> set.matches(".*; Path=/heartwood; .*HttpOnly; SameSite=Lax"));
        assertThat(me(page)).isEqualTo(me(person("ana", "staff")));
        assertThat(page.judge(page.next(company.main, 1).at("/0/serve_id").asText(), "approve")
                        .path("state")
                        .asText())
                .isEqualTo("promoted");
        assertThat(sql("select t::text from browser_session t").toString())
                .doesNotContain(cookie(landed).replaceFirst(".*=", ""));
    }

    @Test
    void anotherSiteCannotActWithTheSession() {
        Client browser = anonymous.with("Cookie", cookie(signIn("")));
        Client script = browser.with("X-Requested-With", "fetch");
        Map<String, String> next = Map.of("workarea_id", company.main);

        browser.post("/v2/review/next", next).refused(403, "access.origin_refused");
        browser.post("/auth/sign-out", "{}").refused(403, "access.origin_refused");
        for (String origin : List.of("https://elsewhere.example", "http://127.0.0.1:1", "null")) {
            script.with("Origin", origin).post("/v2/review/next", next).refused(403, "access.origin_refused");
        }
        script.with("Origin", anonymous.url().replace("/heartwood", ""))
                .post("/v2/review/next", next)
                .ok();
        assertThat(new Mcp(script).post(Mcp.request("tools/list", "{}")).statusCode())
                .isEqualTo(401);
        script.holding("hw_unknown").get("/v2/whoami").refused(401, "auth.invalid");
    }

    @Test
    void aSessionEndsWithSignOutWithTimeAndWithItsIssuer() {
        String first = cookie(signIn(""));
        HttpResponse<String> out =
                visit("POST", anonymous.url() + "/auth/sign-out", "Cookie", first, "X-Requested-With", "fetch");
        assertThat(Client.json(out.body()).path("issuer_sign_out_url").asText()).startsWith(issuer.url + "/leave");
        assertThat(out.headers().firstValue("Set-Cookie").orElseThrow()).contains("Max-Age=0");
        anonymous.with("Cookie", first).get("/v2/whoami").refused(401, "auth.invalid");

        Client second = anonymous.with("Cookie", cookie(signIn("")));
        sql("update browser_session set expires_at = now() - interval '1 second' where issuer_id = '" + issuerId + "'");
        second.get("/v2/whoami").refused(401, "auth.invalid");

        Client third = anonymous.with("Cookie", cookie(signIn("")));
        me(third);
        operator.post("/v2/issuers/" + issuerId + "/remove", "{}").ok();
        third.get("/v2/whoami").refused(401, "auth.invalid");
    }

    @Test
    void anUnboundPersonLosesAccessAndGetsNoNewSession() {
        Client browser = anonymous.with("Cookie", cookie(signIn("")));
        admin.post("/v2/identity-bindings/" + binding + "/lift", "{}").ok();

        browser.get("/v2/whoami").refused(403, "access.unbound");
        assertRefused(signIn(""), "access.unbound");
    }

    @Test
    void aCallbackCountsOnceAndOnlyInTheBrowserThatBeganIt() {
        HttpResponse<String> begun = begin("");
        String callback = location(visit("GET", location(begun)));

        assertRefused(visit("GET", callback), "auth.invalid");
        assertRefused(visit("GET", callback, "Cookie", cookie(begin(""))), "auth.invalid");
        assertRefused(visit("GET", callback, "Cookie", "heartwood-sign-in=AAAA"), "auth.invalid");
        assertRefused(
                visit("GET", callback.replace(issuerId, UUID.randomUUID().toString()), "Cookie", cookie(begun)),
                "auth.invalid");
        assertRefused(visit("GET", callback.replace("code=", "error="), "Cookie", cookie(begun)), "auth.invalid");
        assertThat(visit("GET", callback, "Cookie", cookie(begun)).statusCode()).isEqualTo(303);
        assertRefused(visit("GET", callback, "Cookie", cookie(begun)), "auth.invalid");
    }

    @Test
    void anIdTokenForAnotherAttemptClientOrTimeIsRefused() {
        for (UnaryOperator<JWTClaimsSet.Builder> wrong : List.<UnaryOperator<JWTClaimsSet.Builder>>of(
                claims -> claims.claim("nonce", "another"),
                claims -> claims.audience(MockIssuer.CLI),
                claims -> claims.issuer(issuer.url + "/other"),
                claims -> claims.claim("exp", 1000))) {
            issuer.tamper = wrong;
            assertRefused(signIn(""), "auth.invalid");
        }
    }

    @Test
    void signInLeadsNowhereElse() {
        assertThat(location(signIn(""))).isEqualTo(anonymous.url() + "/console/");
        for (String target : List.of("https://elsewhere.example", "@elsewhere.example", "/../other", "/%0d%0aX:y")) {
            assertRefused(begin("&return_to=" + target), "request.validation");
        }
        assertThat(URI.create(location(signIn("&return_to=//elsewhere.example")))
                        .getHost())
                .isEqualTo("127.0.0.1");
        anonymous.get("/auth/sign-in?issuer=" + issuer.url + "/other").invalid("issuer");
        anonymous.get("/auth/../v2/whoami").refused(401, "auth.missing");
    }

    private HttpResponse<String> begin(String query) {
        return visit("GET", anonymous.url() + "/auth/sign-in?issuer=" + issuer.url + query);
    }

    private HttpResponse<String> signIn(String query) {
        HttpResponse<String> begun = begin(query);
        return visit("GET", location(visit("GET", location(begun))), "Cookie", cookie(begun));
    }

    private static void assertRefused(HttpResponse<String> response, String code) {
        assertThat(Client.json(response.body()).path("code").asText())
                .as(response.body())
                .isEqualTo(code);
        assertThat(response.headers().allValues("Set-Cookie")).isEmpty();
    }
}
