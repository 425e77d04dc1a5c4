package dev.heartwood.sso;

import static dev.heartwood.testing.TestDatabase.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.SsoTest;
import dev.heartwood.testing.TestDatabase;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeySignInIT extends SsoTest {
    @Test
    void theOptionsNameTheIssuersAndNoTenant() {
        String options = visit("GET", anonymous.url() + "/auth/options").body();

        assertThat(Client.json(options).path("methods")).isEqualTo(Client.json("['key', 'link', 'sso']"));
        assertThat(options).contains(issuer.url).doesNotContain(company.id);
    }

    @Test
    void aSessionIsItsKeyUntilSignOut() {
        Client browser = signIn(reviewer);

        assertThat(me(browser)).isEqualTo(me(reviewer));
        browser.get("/v2/keys").refused(403, "access.verb_ceiling");
        assertThat(new Mcp(browser).post(Mcp.request("tools/list", "{}")).statusCode())
                .isEqualTo(401);
        browser.with("Origin", "https://elsewhere.example")
                .post("/v2/review/next", Map.of("workarea_id", company.main))
                .refused(403, "access.origin_refused");
        assertThat(browser.undocumented("/auth/sign-out", Map.of()).ok()).isEmpty();
        browser.get("/v2/whoami").refused(401, "auth.invalid");
        me(reviewer);
    }

    @Test
    void aSessionFollowsEachChangeToItsKey() {
        String key = "/v2/keys/" + reviewer.keyId();
        Client browser = signIn(reviewer);
        browser.get("/v2/workareas/" + company.main).ok();

        admin.post(key + "/denials", Map.of("workarea_id", company.main)).ok();
        browser.get("/v2/workareas/" + company.main).refused(404, "access.not_found");

        Client second = rotate(key, "{'grace_seconds': 0}");
        browser.get("/v2/whoami").refused(401, "auth.invalid");

        browser = signIn(second);
        Client third = signIn(rotate(key, "{'grace_seconds': 600}"));
        me(browser);

        admin.post(key + "/revoke", "{}").ok();
        browser.get("/v2/whoami").refused(401, "auth.invalid");
        third.get("/v2/whoami").refused(401, "auth.invalid");
    }

    @Test
    void aSessionEndsWhenItsKeyExpires() {
        String id = reviewer.keyId();
        Client browser = signIn(reviewer);

        sql("update api_key set standing = jsonb_set(standing::jsonb, '{expires_at}', '\"2020-01-01T00:00:00Z\"')"
                + " where id = '" + id + "'");

        browser.get("/v2/whoami").refused(401, "auth.invalid");
    }

    @Test
    void onlyAPersonsKeySignsIn() {
        for (String route : List.of("/auth/key", "/auth/links")) {
            for (Client other : List.of(agent, operator, company.reviewer("bot", "service"))) {
                page().post(route, Map.of("key", other.token())).refused(403, "access.verb_ceiling");
            }
            page().post(route, "{'key': 'hw_unknown'}").refused(401, "auth.invalid");
            page().post(route, "{}").invalid("key");
            page().raw(route, "{").invalid("body");
        }
    }

    @Test
    void anotherSiteCannotSignAVisitorIn() {
        Map<String, String> link = link(reviewer);
        for (Client foreign : List.of(anonymous, page().with("Origin", "https://elsewhere.example"))) {
            foreign.post("/auth/key", Map.of("key", reviewer.token())).refused(403, "access.origin_refused");
            foreign.post("/auth/link", link).refused(403, "access.origin_refused");
        }
        page().undocumented("/auth/link", link).ok();
    }

    @Test
    void aLinkWorksOnceAndIsNoCookie() {
        Map<String, String> link = link(reviewer);
        anonymous
                .with("Cookie", "heartwood-session=" + link.get("token"))
                .get("/v2/whoami")
                .refused(401, "auth.invalid");

        List<HttpResponse<String>> tries =
                race(6, racer -> page().undocumented("/auth/link", link).response());

        assertThat(tries).extracting(HttpResponse::statusCode).containsExactlyInAnyOrder(200, 401, 401, 401, 401, 401);
        String cookie = cookie(
                tries.stream().filter(won -> won.statusCode() == 200).findAny().orElseThrow());
        assertThat(me(page().with("Cookie", cookie))).isEqualTo(me(reviewer));
        page().post("/auth/link", Map.of("token", cookie.replaceFirst(".*=", "")))
                .refused(401, "auth.invalid");
    }

    @Test
    void aLinkEndsWithTimeAndWithItsKeyAndNoTokenIsStored() {
        Map<String, String> revoked = link(reviewer);
        admin.post("/v2/keys/" + reviewer.keyId() + "/revoke", "{}").ok();
        page().post("/auth/link", revoked).refused(401, "auth.invalid");

        Map<String, String> late = link(admin);
        assertThat(sql("select t::text from browser_session t union all select entry from journal_entry"
                                + " where type like 'session.%'")
                        .toString())
                .contains("session.link_made")
                .doesNotContain(late.get("token"), admin.token());
        sql("update browser_session set expires_at = now() - interval '1 second' where issuer_id is null");
        page().post("/auth/link", late).refused(401, "auth.invalid");
    }

    @Test
    void theCommandPrintsALinkOnlyToATerminal(@TempDir Path folder) throws IOException, InterruptedException {
        assertThat(run(folder, "sh", "-c", "./heartwood console")).contains("only to a terminal");

        String shown = run(folder, "script", "-qc", "./heartwood console", "/dev/null");

        assertThat(page().undocumented(
                                "/auth/link", Map.of("token", shown.strip().replaceFirst("(?s).*#link=", "")))
                        .ok()
                        .path("principal")
                        .asText())
                .isEqualTo("reviewer");
    }

    private String run(Path folder, String... command) throws IOException, InterruptedException {
        Path output = folder.resolve("output");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        builder.environment()
                .putAll(Map.of(
                        "HEARTWOOD_DIST", TestDatabase.DIST.toString(),
                        "HEARTWOOD_DATA", folder.toString(),
                        "HEARTWOOD_URL", anonymous.url(),
                        "HEARTWOOD_KEY", reviewer.token()));
        builder.start().waitFor();
        return Files.readString(output);
    }

    private Client rotate(String key, String request) {
        return anonymous.holding(
                admin.post(key + "/rotate", request).ok().path("token").asText());
    }

    private static Client page() {
        return anonymous.with("X-Requested-With", "fetch");
    }

    private static Client signIn(Client holder) {
        return page().with(
                        "Cookie",
                        cookie(page().undocumented("/auth/key", Map.of("key", holder.token()))
                                .response()));
    }

    private static Map<String, String> link(Client holder) {
        JsonNode link = anonymous
                .undocumented("/auth/links", Map.of("key", holder.token()))
                .expect(201);
        String[] url = link.path("url").asText().split("#link=", 2);
        assertThat(url[0]).isEqualTo(anonymous.url() + "/console/sign-in");
        assertThat(Instant.parse(link.path("expires_at").asText()))
                .isBefore(Instant.now().plusSeconds(601));
        return Map.of("token", url[1]);
    }
}
