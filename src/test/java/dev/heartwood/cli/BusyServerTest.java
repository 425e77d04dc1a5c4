package dev.heartwood.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.heartwood.client.Api;
import dev.heartwood.client.Refused;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BusyServerTest {
    private final AtomicInteger requests = new AtomicInteger();
    private HttpServer server;
    private Api api;

    @BeforeEach
    void refuseEverything() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                requests.incrementAndGet();
                exchange.getResponseHeaders().set("Content-Type", "application/problem+json");
                exchange.sendResponseHeaders(503, 0);
                exchange.getResponseBody().write("{\"status\": 503, \"code\": \"system.unavailable\"}".getBytes(UTF_8));
            }
        });
        server.start();
        api = Api.at("http://127.0.0.1:" + server.getAddress().getPort());
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aRequestThatMayHaveCommittedIsNotRepeated() {
        assertThatThrownBy(() -> api.post("/v2/keys", Map.of())).isInstanceOf(Refused.class);
        assertThat(requests).hasValue(1);
    }

    /** A key would be issued with a {@code --deny} missing from one of its grants. */
    @Test
    void anOutageIsNotTakenToMeanThatAWorkareaLiesElsewhere() {
        assertThatThrownBy(() -> new WorkareaPaths(api).isBeneath("a", "b")).isInstanceOf(Refused.class);
    }
}
