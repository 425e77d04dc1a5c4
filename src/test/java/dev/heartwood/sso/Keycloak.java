package dev.heartwood.sso;

import static dev.heartwood.testing.SsoTest.location;
import static dev.heartwood.testing.SsoTest.visit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import dev.heartwood.launcher.Ports;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Sockets;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keycloak on loopback, with the realm in {@code deploy} and a database in memory. */
final class Keycloak implements AutoCloseable {
    static final String PASSWORD = UUID.randomUUID().toString();
    static final Path REALM = Path.of("deploy/keycloak/heartwood-realm.json");

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final String url;
    private final Process process;

    Keycloak(String publicUrl) throws IOException {
        Path home = Path.of(requireNonNull(System.getProperty("heartwood.keycloak"), "Keycloak needs -Penterprise"));
        Files.copy(
                REALM,
                Files.createDirectories(home.resolve("data/import")).resolve(REALM.getFileName()),
                StandardCopyOption.REPLACE_EXISTING);
        int port = Ports.free();
        // Another site than Heartwood's 127.0.0.1, so that SameSite has its effect.
        url = "http://localhost:" + port;
        Path log = Path.of("target/keycloak.log");
        ProcessBuilder builder = new ProcessBuilder(
                        home.resolve("bin/kc.sh").toString(),
                        "start-dev",
                        "--http-host=127.0.0.1",
                        "--http-port=" + port,
                        "--cache=local",
                        "--db=dev-mem",
                        "--import-realm")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "JAVA_OPTS_APPEND",
                        "-XX:TieredStopAtLevel=1",
                        "KC_BOOTSTRAP_ADMIN_USERNAME",
                        "admin",
                        "KC_BOOTSTRAP_ADMIN_PASSWORD",
                        PASSWORD,
                        "HEARTWOOD_PUBLIC_URL",
                        publicUrl,
                        "HEARTWOOD_CONSOLE_SECRET",
                        PASSWORD));
        process = builder.start();
        try {
            await().atMost(Duration.ofMinutes(8))
                    .ignoreExceptions()
                    .until(() -> !process.isAlive()
                            || visit("GET", issuer("heartwood")).statusCode() == 200);
            assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
            // The script stays as the JVM's parent, unless it has had to build first.
            Sockets.assertAllOnLoopback(process.children().findFirst().orElse(process.toHandle()));
        } catch (RuntimeException | AssertionError e) {
            close();
            throw e;
        }
    }

    String issuer(String realm) {
        return url + "/realms/" + realm;
    }

    /** Calls the admin API. Returns the id of what was created, if anything was. */
    String administer(String method, String path, Object body) {
        String token = token("master", "grant_type=password&client_id=admin-cli&username=admin&password=" + PASSWORD);
        HttpResponse<String> response = send(HttpRequest.newBuilder(URI.create(url + "/admin/realms" + path))
                .headers("Authorization", "Bearer " + token, "Content-Type", "application/json")
                .method(
                        method,
                        HttpRequest.BodyPublishers.ofString(
                                (body instanceof String text ? Client.json(text) : Client.JSON.valueToTree(body))
                                        .toString())));
        assertThat(response.statusCode()).as(response.body()).isLessThan(300);
        return response.headers().firstValue("Location").orElse("").replaceFirst(".*/", "");
    }

    /** Returns the subject. */
    String addUser(String realm, String name, String... groups) {
        return administer(
                "POST",
                "/" + realm + "/users",
                Map.of(
                        "username",
                        name,
                        "firstName",
                        name,
                        "lastName",
                        name,
                        "email",
                        name + "@ferry.example",
                        "enabled",
                        true,
                        "groups",
                        List.of(groups),
                        "credentials",
                        List.of(Map.of("type", "password", "value", PASSWORD))));
    }

    /** An access token by the code flow, as a program on the user's machine gets one. */
    String accessToken(String realm, String client, String user) {
        CodeVerifier verifier = new CodeVerifier();
        String own = "client_id=" + client + "&redirect_uri=http://127.0.0.1:49152/callback";
        String back = fillInForm(
                issuer(realm)
                        + "/protocol/openid-connect/auth?response_type=code&scope=openid&code_challenge_method=S256&"
                        + own + "&code_challenge=" + CodeChallenge.compute(CodeChallengeMethod.S256, verifier),
                user);
        return token(
                realm,
                "grant_type=authorization_code&" + own + "&code_verifier=" + verifier.getValue() + "&code="
                        + back.replaceFirst(".*[?&]code=([^&]+).*", "$1"));
    }

    /** Returns where Keycloak then sends the browser. */
    String fillInForm(String link, String user) {
        HttpResponse<String> page = visit("GET", link);
        Matcher action = Pattern.compile("action=\"([^\"]+)\"").matcher(page.body());
        assertThat(action.find()).as(page.body()).isTrue();
        String cookies = page.headers().allValues("Set-Cookie").stream()
                .map(set -> set.replaceFirst(";.*", ""))
                .collect(joining("; "));
        return location(send(form(action.group(1).replace("&amp;", "&"), "username=" + user + "&password=" + PASSWORD)
                .header("Cookie", cookies)));
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroy);
        process.destroy();
        process.onExit().join();
    }

    private String token(String realm, String request) {
        HttpResponse<String> response = send(form(issuer(realm) + "/protocol/openid-connect/token", request));
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return Client.json(response.body()).path("access_token").asText();
    }

    private static HttpRequest.Builder form(String target, String fields) {
        return HttpRequest.newBuilder(URI.create(target))
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(fields, UTF_8));
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.timeout(Duration.ofMinutes(2)).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
