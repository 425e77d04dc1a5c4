package dev.heartwood.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Scope;
import dev.heartwood.observation.Observations;
import dev.heartwood.observation.files.FileObservationStore;
import dev.heartwood.store.TenantId;
import dev.heartwood.tool.Call;
import dev.heartwood.tool.ObservationTools;
import dev.heartwood.tool.Tool;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** MCP as lines of JSON, one message at a time, until the input ends. */
public final class Stdio {
    private Stdio() {}

    /** Answers a well-formed request. */
    interface Peer {
        JsonNode answer(ObjectNode request);
    }

    /** Serves the observation tools to the one local principal, on the files under {@code project}. */
    public static void serveFiles(Path project, InputStream in, PrintStream out) throws IOException {
        List<Tool> tools = new ObservationTools(
                        new Observations(FileObservationStore.plain(project, Clock.systemUTC())), Optional.empty())
                .all();
        Call call = new Call(Caller.observer(TenantId.SYSTEM, "local", EnumSet.allOf(Scope.class)), Optional.empty());
        // A host uses one era, and building the other would only delay its first answer.
        Map<Boolean, Peer> eras = new HashMap<>();
        serve(
                in,
                out,
                request -> eras.computeIfAbsent(
                                modernVersion(request).isPresent(),
                                modern -> modern ? modern(tools, call) : legacy(tools, call))
                        .answer(request));
    }

    static Optional<String> modernVersion(ObjectNode request) {
        return Optional.ofNullable(request.at("/params/_meta")
                .path(McpSchema.MetaKeys.PROTOCOL_VERSION)
                .textValue());
    }

    /** Notifications are dropped: a stateless server that answers in turn has no use for any. */
    static void serve(InputStream in, PrintStream out, Peer peer) throws IOException {
        InputStream input = new BufferedInputStream(in);
        for (byte[] line = readLine(input); line != null; line = readLine(input)) {
            if (new String(line, UTF_8).isBlank()) {
                continue;
            }
            try {
                ObjectNode message = Sdk.parse(line);
                if (message.has("id")) {
                    write(out, answer(peer, message));
                }
            } catch (Sdk.Malformed malformed) {
                write(out, malformed.response);
            }
        }
    }

    /** No one message may end the process. */
    private static JsonNode answer(Peer peer, ObjectNode request) {
        try {
            return peer.answer(request);
        } catch (RuntimeException e) {
            return Sdk.error(request.path("id"), Sdk.INVALID_REQUEST, "The request could not be read.");
        }
    }

    private static Peer legacy(List<Tool> tools, Call call) {
        LegacyEra era = LegacyEra.of(tools);
        return request -> era.answer(call, request);
    }

    private static Peer modern(List<Tool> tools, Call call) {
        McpServer server = ModernEra.of(tools);
        return request -> {
            McpTransportResponse response = requireNonNull(server.handleBlocking(
                            Sdk.context(call), Sdk.JACKSON.convertValue(request, JsonRpc.JSONRPCRequest.class))
                    .block());
            // Nothing here streams.
            return Sdk.JACKSON.valueToTree(
                    response instanceof McpTransportResponse.Result result
                            ? result.response()
                            : ((McpTransportResponse.Error) response).response());
        };
    }

    private static void write(PrintStream out, JsonNode message) throws IOException {
        // If this is a terminal, a C1 control or a bidi override in someone's text would steer it.
        out.write(Sdk.JACKSON.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsBytes(message));
        out.write('\n');
        out.flush();
    }

    /** Keeps one byte more than a message may have, so that a longer line is refused without being held. */
    private static byte @Nullable [] readLine(InputStream input) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        int next = input.read();
        for (; next >= 0 && next != '\n'; next = input.read()) {
            if (line.size() <= Sdk.MESSAGE_BYTES) {
                line.write(next);
            }
        }
        return next < 0 && line.size() == 0 ? null : line.toByteArray();
    }
}
