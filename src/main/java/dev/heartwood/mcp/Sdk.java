package dev.heartwood.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.json.Untrusted;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import dev.heartwood.tool.Call;
import dev.heartwood.tool.Tool;
import dev.heartwood.tool.ToolResult;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.ResourceBundle;
import org.jspecify.annotations.Nullable;

/** What the SDK's two stacks are both given. */
final class Sdk {
    static final String NAME = "heartwood";
    static final String VERSION =
            ResourceBundle.getBundle("dev.heartwood.mcp.build").getString("version");
    static final int MESSAGE_BYTES = 2 * Require.MIB;
    static final int PARSE_ERROR = -32700;
    static final int INVALID_REQUEST = -32600;
    static final int INVALID_PARAMS = -32602;
    static final int INTERNAL_ERROR = -32603;

    static final ObjectMapper JACKSON = new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    static final McpJsonMapper JSON = new JacksonMcpJsonMapper(JACKSON);

    /** Each tool checks its own arguments, after undoing what hosts do to them. The SDK's check would come first. */
    static final JsonSchemaValidator LEFT_TO_THE_TOOL =
            (schema, value) -> JsonSchemaValidator.ValidationResponse.asValid("");

    private static final String CALL = "heartwood.call";

    private Sdk() {}

    static McpTransportContext context(Call call) {
        return McpTransportContext.create(Map.of(CALL, call));
    }

    static Call call(McpTransportContext context) {
        return (Call) requireNonNull(context.get(CALL));
    }

    static <T> T run(
            Tool tool, McpTransportContext context, @Nullable Map<String, Object> arguments, Class<T> resultType) {
        ToolResult result = tool.call(call(context), JACKSON.valueToTree(arguments == null ? Map.of() : arguments));
        return JACKSON.convertValue(
                Map.of(
                        "content",
                        List.of(Map.of("type", "text", "text", result.text())),
                        "structuredContent",
                        result.structured(),
                        "isError",
                        result.error()),
                resultType);
    }

    /** The card is there for whoever is offered the tool that shows it. */
    static boolean offersCard(List<Tool> tools, McpTransportContext context) {
        return tools.stream()
                .anyMatch(tool -> tool.effect() == Tool.Effect.SHOWS_CARD
                        && tool.isOfferedTo(call(context).caller()));
    }

    static ObjectNode error(JsonNode id, int code, String message) {
        ObjectNode response = JACKSON.createObjectNode().put("jsonrpc", "2.0");
        response.set("id", id.isTextual() || id.isIntegralNumber() ? id : null);
        response.putObject("error").put("code", code).put("message", message);
        return response;
    }

    /** A message that is no JSON-RPC request or notification, and the error that answers it. */
    static final class Malformed extends Exception {
        final transient JsonNode response;

        Malformed(JsonNode id, int code, String message) {
            super(message, null, false, false);
            response = error(id, code, message);
        }
    }

    /** Reads one message, within the limits that hold for all JSON from callers. */
    static ObjectNode parse(byte[] bytes) throws Malformed, IOException {
        JsonNode nobody = JACKSON.nullNode();
        if (bytes.length > MESSAGE_BYTES) {
            throw new Malformed(nobody, INVALID_REQUEST, "A message may have at most 2 MiB.");
        }
        ObjectNode message;
        try {
            message = Untrusted.parse(new ByteArrayInputStream(bytes));
        } catch (Refusal refusal) {
            boolean batch = Untrusted.unwrap(JACKSON.getNodeFactory().textNode(new String(bytes, UTF_8)))
                    .isArray();
            throw new Malformed(
                    nobody,
                    batch ? INVALID_REQUEST : PARSE_ERROR,
                    refusal.problem().detail());
        }
        JsonNode id = message.path("id");
        boolean soundId = id.isMissingNode() || id.isTextual() || (id.isIntegralNumber() && id.canConvertToLong());
        if (!soundId
                || !message.path("jsonrpc").asText().equals("2.0")
                || !message.path("method").isTextual()) {
            throw new Malformed(id, INVALID_REQUEST, "Send one JSON-RPC 2.0 request or notification.");
        }
        return message;
    }
}
