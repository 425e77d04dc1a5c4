package dev.heartwood.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.jwt.JWTClaimsSet;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A test whose tenant is assigned an issuer of its own. */
public abstract class SsoTest extends ServerTest {
    protected MockIssuer issuer;
    protected String issuerId;
    protected String assignment;

    @BeforeEach
    void assignIssuer() throws IOException {
        issuer = new MockIssuer(anonymous.url());
        issuerId = operator.post("/v2/issuers", issuer.settings())
                .ok()
                .path("issuer_id")
                .asText();
        assignment = operator.post("/v2/tenants/" + company.id + "/issuers", Map.of("issuer", issuer.url))
                .expect(201)
                .path("assignment_id")
                .asText();
    }

    @AfterEach
    void removeIssuer() {
        issuer.close();
        operator.post("/v2/issuers/" + issuerId + "/remove", "{}");
    }

    /** Returns the binding's id. */
    @SuppressWarnings("AnnotateFormatMethod")
    protected String bind(String request, Object... values) {
        return admin.post("/v2/identity-bindings", String.format(request, values))
                .expect(201)
                .path("binding_id")
                .asText();
    }

    protected Client bearing(JWTClaimsSet.Builder claims) {
        return anonymous.holding(issuer.sign(claims));
    }

    protected Client person(String name, String... groups) {
        return bearing(issuer.claims(name, groups));
    }

    protected static JsonNode me(Client client) {
        return client.get("/v2/whoami").ok();
    }

    /** One request outside the OpenAPI document. It follows no redirect. */
    public static HttpResponse<String> visit(String method, String url, String... headers) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url)).method(method, HttpRequest.BodyPublishers.noBody());
        return Client.exchange(headers.length == 0 ? request : request.headers(headers));
    }

    public static String location(HttpResponse<String> response) {
        return response.headers().firstValue("Location").orElseThrow(() -> new AssertionError(response.body()));
    }

    /** The cookie that an answer sets, as a browser would send it back. */
    public static String cookie(HttpResponse<String> response) {
        return response.headers().allValues("Set-Cookie").stream()
                .map(header -> header.replaceFirst(";.*", ""))
                .filter(pair -> !pair.endsWith("="))
                .findFirst()
                .orElseThrow(() -> new AssertionError(response.body()));
    }
}
