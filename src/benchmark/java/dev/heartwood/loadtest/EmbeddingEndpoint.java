package dev.heartwood.loadtest;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.heartwood.client.Api;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** OpenAI's {@code /v1/embeddings}, on loopback. */
final class EmbeddingEndpoint implements Closeable {
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 64);

    EmbeddingEndpoint(Function<String, float[]> embed) throws IOException {
        server.createContext("/v1/embeddings", exchange -> answer(exchange, embed));
        server.setExecutor(threads);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
    }

    private static void answer(HttpExchange exchange, Function<String, float[]> embed) throws IOException {
        try (exchange) {
            JsonNode request = Api.JSON.readTree(exchange.getRequestBody().readAllBytes());
            JsonNode input = request.path("input");
            boolean base64 = request.path("encoding_format").asText().equals("base64");
            List<Map<String, Object>> data = new ArrayList<>();
            for (JsonNode text : input.isArray() ? input : List.of(input)) {
                float[] vector = embed.apply(text.asText());
                // Jackson writes bytes in Base64.
                Object embedding = base64 ? StoredVectors.bytes(vector, ByteOrder.LITTLE_ENDIAN) : vector;
                data.add(Map.of("object", "embedding", "index", data.size(), "embedding", embedding));
            }
            byte[] body = Api.JSON.writeValueAsBytes(Map.of("object", "list", "data", data));
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
