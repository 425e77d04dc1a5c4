package dev.heartwood.mcp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import dev.heartwood.client.Refused;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries stdio to a server's {@code /mcp}, for hosts that cannot speak HTTP. */
public final class Bridge {
    private final Supplier<Api> connect;
    private @Nullable Api server;
    private Optional<String> negotiated = Optional.empty();

    private Bridge(Supplier<Api> connect) {
        this.connect = connect;
    }

    /** {@code connect} is tried at each request until it works, since a host may start before the server does. */
    public static void serve(Supplier<Api> connect, InputStream in, PrintStream out) throws IOException {
        Stdio.serve(in, out, new Bridge(connect)::forward);
    }

    /** The host always gets an answer, also when the server is down or refuses the key. */
    private JsonNode forward(ObjectNode request) {
        try {
            if (server == null) {
                server = connect.get().with("Accept", "application/json, text/event-stream");
            }
            JsonNode response = server.with(headers(request)).call("/mcp", request);
            if (request.path("method").asText().equals("initialize")) {
                negotiated = Optional.ofNullable(
                        response.at("/result/protocolVersion").textValue());
            }
            return response;
        } catch (Refused | LocalFailure e) {
            return Sdk.error(request.path("id"), Sdk.INTERNAL_ERROR, requireNonNull(e.getMessage()));
        }
    }

    private Map<String, String> headers(ObjectNode request) {
        Map<String, String> headers = new HashMap<>();
        Optional<String> modern = Stdio.modernVersion(request);
        modern.or(() -> negotiated).ifPresent(version -> headers.put("MCP-Protocol-Version", version));
        if (modern.isPresent()) {
            headers.put("Mcp-Method", request.path("method").asText());
            headers.put(
                    "Mcp-Name",
                    request.at("/params/name").asText(request.at("/params/uri").asText()));
        }
        // What cannot be a header names nothing that the server has, and the server will say so.
        headers.values().removeIf(value -> !value.matches("\\p{Graph}+"));
        return headers;
    }
}
