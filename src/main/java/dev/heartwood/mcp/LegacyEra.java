package dev.heartwood.mcp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.tool.Call;
import dev.heartwood.tool.ReviewCardPage;
import dev.heartwood.tool.Tool;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.SyncResourceSpecification;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The revisions that start with {@code initialize}. It takes the SDK's handler without its servlet, which answers bad
 * JSON with a stack trace and insists on an Accept header that real hosts leave out.
 */
final class LegacyEra implements McpStatelessServerTransport {
    static final List<String> VERSIONS = List.of("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25");

    private final List<Tool> tools;
    private @Nullable McpStatelessServerHandler handler;

    private LegacyEra(List<Tool> tools) {
        this.tools = tools;
    }

    static LegacyEra of(List<Tool> tools) {
        LegacyEra era = new LegacyEra(tools);
        McpServer.sync(era)
                .serverInfo(Sdk.NAME, Sdk.VERSION)
                .jsonMapper(Sdk.JSON)
                .jsonSchemaValidator(Sdk.LEFT_TO_THE_TOOL)
                .validateToolInputs(false)
                .immediateExecution(true)
                // By default it advertises logging, which it does not serve.
                .capabilities(McpSchema.ServerCapabilities.builder()
                        .tools(false)
                        .resources(false, false)
                        .build())
                .tools(tools.stream()
                        .map(tool -> new SyncToolSpecification(
                                Sdk.JACKSON.convertValue(tool.definition(), McpSchema.Tool.class),
                                (context, request) ->
                                        Sdk.run(tool, context, request.arguments(), McpSchema.CallToolResult.class)))
                        .toList())
                .resources(new SyncResourceSpecification(
                        Sdk.JACKSON.convertValue(ReviewCardPage.listing(), McpSchema.Resource.class),
                        (context, request) -> era.card(context)))
                .build();
        return era;
    }

    /** Answers a well-formed request. */
    JsonNode answer(Call call, ObjectNode request) {
        McpTransportContext context = Sdk.context(call);
        ObjectNode response;
        try {
            McpSchema.JSONRPCRequest parsed = Sdk.JACKSON.convertValue(request, McpSchema.JSONRPCRequest.class);
            response = Sdk.JACKSON.valueToTree(
                    requireNonNull(handler).handleRequest(context, parsed).block());
        } catch (RuntimeException e) {
            return unreadable(request);
        }
        // Tools never throw, so this is the SDK failing to read the params, in a message that names its classes.
        if (response.at("/error/code").asInt() == Sdk.INTERNAL_ERROR) {
            return unreadable(request);
        }
        if (response.at("/result/tools") instanceof ArrayNode listed) {
            listed.removeIf(definition -> tools.stream()
                    .noneMatch(tool ->
                            tool.name().equals(definition.path("name").asText()) && tool.isOfferedTo(call.caller())));
        }
        if (response.at("/result/resources") instanceof ArrayNode listed && !Sdk.offersCard(tools, context)) {
            listed.removeAll();
        }
        return response;
    }

    private static JsonNode unreadable(ObjectNode request) {
        return Sdk.error(request.path("id"), Sdk.INVALID_PARAMS, "The params do not fit this method.");
    }

    private McpSchema.ReadResourceResult card(McpTransportContext context) {
        if (!Sdk.offersCard(tools, context)) {
            throw McpError.RESOURCE_NOT_FOUND.apply(ReviewCardPage.URI);
        }
        return Sdk.JACKSON.convertValue(
                Map.of("contents", List.of(ReviewCardPage.contents())), McpSchema.ReadResourceResult.class);
    }

    @Override
    public void setMcpHandler(McpStatelessServerHandler handler) {
        this.handler = handler;
    }

    @Override
    public List<String> protocolVersions() {
        return VERSIONS;
    }

    @Override
    public Mono<Void> closeGracefully() {
        return Mono.empty();
    }
}
