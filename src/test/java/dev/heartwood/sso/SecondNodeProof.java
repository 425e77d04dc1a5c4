package dev.heartwood.sso;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.testing.AppServer;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.SsoTest;
import dev.heartwood.testing.SuiteContainer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Starts another node on the suite's database, with a realm of its own, as if behind a proxy that ends TLS. */
class SecondNodeProof extends SsoTest {
    private static final String PUBLIC_URL = "https://memory.example";

    @TempDir
    Path folder;

    @Test
    void payaraSharesSessionsAndPassesOnWhoeverSignedInToAnotherApplication() throws IOException {
        Path portal = folder.resolve("portal.war");
        ShrinkWrap.create(WebArchive.class)
                .addAsWebResource(new StringAsset("Welcome."), "index.html")
                .setWebXML(new StringAsset("""
                        <web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
                          <security-constraint>
                            <web-resource-collection><web-resource-name>all</web-resource-name><url-pattern>/*</url-pattern></web-resource-collection>
                            <auth-constraint><role-name>**</role-name></auth-constraint>
                          </security-constraint>
                          <login-config><auth-method>BASIC</auth-method><realm-name>file</realm-name></login-config>
                        </web-app>
                        """))
                .as(ZipExporter.class)
                .exportTo(portal.toFile());
        Path password = Files.writeString(folder.resolve("password"), "AS_ADMIN_USERPASSWORD=tide\n");
        try (AppServer node = node("payara").after("""
                set configs.config.server-config.availability-service.web-container-availability.sso-failover-enabled=false
                set configs.config.server-config.http-service.virtual-server.server.sso-enabled=true
                set configs.config.server-config.http-service.virtual-server.server.property.authRealm=file
                create-file-user --passwordfile=%s ana
                deploy %s
                """.formatted(password, portal))) {
            node.start(AppServer.WAR);
            Client there = node.awaitReady();

            assertSessionsAreShared(there);
            String signedIn = cookie(visit("GET", node.url() + "/portal/", "Authorization", basic("ana:tide")));
            assertIsAdmittedOnceBound(there.with("Cookie", signedIn));
            there.with("Cookie", signedIn + "0").get("/v2/whoami").refused(401, "auth.missing");
        }
    }

    @Test
    void wildFlySharesSessionsAndChecksPasswordsAgainstItsRealm() throws IOException {
        Path users =
                Files.writeString(folder.resolve("users.properties"), "#$REALM_NAME=ApplicationRealm$\nana=tide\n");
        try (AppServer node = node("wildfly")
                .with(Map.of("HEARTWOOD_REALM_PASSWORDS", "true"))
                .after("""
                /subsystem=elytron/properties-realm=ApplicationRealm:write-attribute(name=users-properties, value={path="%s", plain-text=true})
                """.formatted(users))) {
            node.start(AppServer.WAR);
            Client there = node.awaitReady();

            assertSessionsAreShared(there);
            assertIsAdmittedOnceBound(there.with("Authorization", basic("ana:tide")));
            for (String wrong : new String[] {basic("ana:ebb"), basic("ana:"), basic("ana"), "Basic !"}) {
                there.with("Authorization", wrong).get("/v2/whoami").refused(401, "auth.invalid");
            }
            assertThat(there.get("/v2/whoami")
                            .refused(401, "auth.missing")
                            .response()
                            .headers()
                            .allValues("WWW-Authenticate"))
                    .anyMatch(challenge -> challenge.startsWith("Basic "));
        }
    }

    private AppServer node(String server) throws IOException {
        return AppServer.named(server, folder.resolve("server"))
                .with(SuiteContainer.server().settings())
                .with(Map.of(
                        "HEARTWOOD_PUBLIC_URL",
                        PUBLIC_URL,
                        "HEARTWOOD_INDEX_DIR",
                        folder.resolve("index").toString()))
                .under("");
    }

    /** The two nodes have different public URLs, so their cookies' names differ. */
    private void assertSessionsAreShared(Client there) {
        bind("{'group': 'staff', 'roles': ['reviewer']}");
        HttpResponse<String> begun = visit("GET", there.url() + "/auth/sign-in?issuer=" + issuer.url);
        String callback = location(visit("GET", location(begun)));
        assertThat(callback).startsWith(PUBLIC_URL + "/auth/callback/");
        HttpResponse<String> landed = visit("GET", callback.replace(PUBLIC_URL, there.url()), "Cookie", cookie(begun));
        assertThat(landed.headers().allValues("Set-Cookie"))
                .hasSize(2)
                .allMatch(set -> set.matches("__Host-.*; Path=/; .*; Secure"));
        Client browser = there.with("Cookie", cookie(landed))
                .with("X-Requested-With", "fetch")
                .with("Origin", PUBLIC_URL);
        browser.next(company.main, 1);
        me(there.holding(issuer.sign(issuer.claims("ana", "staff").audience(PUBLIC_URL))));
        there.holding(issuer.sign(issuer.claims("ana", "staff").audience(there.url())))
                .get("/v2/whoami")
                .refused(401, "auth.invalid");

        String here = cookie(landed).replace("__Host-", "");
        assertThat(me(anonymous.with("Cookie", here))).isEqualTo(me(browser));
        visit("POST", anonymous.url() + "/auth/sign-out", "Cookie", here, "X-Requested-With", "fetch");
        browser.get("/v2/whoami").refused(401, "auth.invalid");
    }

    private void assertIsAdmittedOnceBound(Client vouchedFor) {
        Client ana = vouchedFor.with("X-OML-Tenant", company.id);
        ana.get("/v2/whoami").refused(403, "access.unbound");
        operator.post("/v2/tenants/" + company.id + "/issuers", "{'issuer': 'container'}")
                .expect(201);
        ana.get("/v2/whoami").refused(403, "access.unbound");
        bind("{'issuer': 'container', 'subject': 'ana', 'principal': 'ana', 'roles': ['reviewer']}");
        agent.remember("The ferry is blue.");

        assertThat(me(ana).path("principal").asText()).isEqualTo("ana");
        ana.post("/v2/review/next", Map.of("workarea_id", company.main)).refused(403, "access.origin_refused");
        assertThat(ana.with("X-Requested-With", "fetch").next(company.main, 1)).hasSize(1);
        assertThat(me(ana.holding(agent.token())).path("principal").asText()).isEqualTo("agent");
    }

    private static String basic(String pair) {
        return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
    }
}
