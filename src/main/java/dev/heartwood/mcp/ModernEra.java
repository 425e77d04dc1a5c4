package dev.heartwood.mcp;

import dev.heartwood.access.Caller;
import dev.heartwood.tool.ReviewCardPage;
import dev.heartwood.tool.Tool;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpSyncResponse;
import io.modelcontextprotocol.modern.server.feature.McpSyncResource;
import io.modelcontextprotocol.modern.server.feature.McpSyncResourceRepository;
import io.modelcontextprotocol.modern.server.feature.McpSyncTool;
import io.modelcontextprotocol.modern.server.feature.McpSyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ResourcesFeature;
import io.modelcontextprotocol.modern.server.feature.ResourcesPage;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The revision 2026-07-28, which has no handshake. Every list depends on the caller, so none may be shared or kept. */
final class ModernEra {
    private ModernEra() {}

    static McpServer of(List<Tool> tools) {
        return McpServer.builder()
                .serverInfo(
                        McpSchema.Implementation.builder(Sdk.NAME, Sdk.VERSION).build())
                .jsonMapper(Sdk.JSON)
                .discoverCache(0, McpSchema.CacheScope.PRIVATE)
                .feature(ToolsFeature.ofSync(
                        new Tools(tools), Sdk.JSON, Sdk.LEFT_TO_THE_TOOL, 0, McpSchema.CacheScope.PRIVATE))
                .feature(ResourcesFeature.ofSync(new Resources(tools), Sdk.JSON, 0, McpSchema.CacheScope.PRIVATE))
                .build();
    }

    private static final class Tools implements McpSyncToolRepository {
        private final List<Offer> offers;

        private record Offer(Tool tool, McpSchema.Tool definition) {}

        Tools(List<Tool> tools) {
            offers = tools.stream()
                    .map(tool -> new Offer(tool, Sdk.JACKSON.convertValue(tool.definition(), McpSchema.Tool.class)))
                    .toList();
        }

        @Override
        public ToolsPage list(McpRequestContext context, @Nullable String cursor) {
            Caller caller = Sdk.call(context.transportContext()).caller();
            return ToolsPage.of(offers.stream()
                    .filter(offer -> offer.tool().isOfferedTo(caller))
                    .map(Offer::definition)
                    .toList());
        }

        @Override
        public @Nullable McpSyncTool find(McpRequestContext context, String name) {
            return offers.stream()
                    .filter(offer -> offer.tool().name().equals(name))
                    .findFirst()
                    .map(offer -> McpSyncTool.of(
                            offer.definition(),
                            (call, request) -> McpSyncResponse.result(Sdk.run(
                                    offer.tool(),
                                    call.transportContext(),
                                    request.arguments(),
                                    McpSchema.CallToolResult.class))))
                    .orElse(null);
        }
    }

    private record Resources(List<Tool> tools) implements McpSyncResourceRepository {
        @Override
        public ResourcesPage list(McpRequestContext context, @Nullable String cursor) {
            return ResourcesPage.of(
                    Sdk.offersCard(tools, context.transportContext())
                            ? List.of(Sdk.JACKSON.convertValue(ReviewCardPage.listing(), McpSchema.Resource.class))
                            : List.of());
        }

        @Override
        public @Nullable McpSyncResource find(McpRequestContext context, String uri) {
            if (!uri.equals(ReviewCardPage.URI) || !Sdk.offersCard(tools, context.transportContext())) {
                return null;
            }
            McpSchema.ResourceContents page =
                    Sdk.JACKSON.convertValue(ReviewCardPage.contents(), McpSchema.TextResourceContents.class);
            return McpSyncResource.of((call, request) -> McpSyncResponse.result(
                    McpSchema.ReadResourceResult.builder(List.of(page)).build()));
        }
    }
}
