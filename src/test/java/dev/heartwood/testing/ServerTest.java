package dev.heartwood.testing;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.arquillian.test.api.ArquillianResource;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.BeforeEach;

/** A test of the WAR as it was built, in an application server, on PostgreSQL. Each has a tenant of its own. */
@ArquillianTest
public abstract class ServerTest {
    public static final String ENROLLMENT_TOKEN = UUID.randomUUID().toString();

    protected static Client anonymous;
    protected static Client operator;

    protected Company company;
    protected Client admin;
    protected Client agent;
    protected Client otherAgent;
    protected Client reviewer;

    @ArquillianResource
    private URL deployed;

    @Deployment(testable = false)
    public static WebArchive war() {
        return ShrinkWrap.createFromZipFile(
                WebArchive.class, TestDatabase.DIST.resolve("heartwood.war").toFile());
    }

    @BeforeEach
    void foundCompany() {
        if (operator == null) {
            bootstrap("http://127.0.0.1:" + deployed.getPort() + "/heartwood");
        }
        company = new Company(operator);
        admin = company.admin;
        agent = company.agent;
        otherAgent = company.otherAgent;
        reviewer = company.reviewer;
    }

    /** Makes the calls at the same moment, and returns their results in order. */
    protected static <T> List<T> race(int racers, IntFunction<T> call) {
        ExecutorService threads = Executors.newFixedThreadPool(racers);
        try {
            CompletableFuture<Void> start = new CompletableFuture<>();
            List<CompletableFuture<T>> results = IntStream.range(0, racers)
                    .mapToObj(i -> start.thenApplyAsync(go -> call.apply(i), threads))
                    .toList();
            start.complete(null);
            return results.stream().map(CompletableFuture::join).toList();
        } finally {
            threads.shutdown();
        }
    }

    protected static String errorCode(JsonNode item) {
        return item.at("/error/code").asText();
    }

    private static void bootstrap(String url) {
        anonymous = Client.anonymous(url);
        operator = anonymous.holding(anonymous
                .post("/v2/bootstrap/claim", Map.of("enrollment_token", ENROLLMENT_TOKEN))
                .ok()
                .path("token")
                .asText());
    }
}
