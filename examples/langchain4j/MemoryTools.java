import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.mcp.McpToolProvider;
import dev.langchain4j.mcp.client.DefaultMcpClient;
import dev.langchain4j.mcp.client.McpClient;
import dev.langchain4j.mcp.client.transport.http.StreamableHttpMcpTransport;
import dev.langchain4j.service.tool.ToolProvider;
import dev.langchain4j.service.tool.ToolProviderRequest;
import dev.langchain4j.service.tool.ToolProviderResult;
import java.util.Map;

/** Gives a LangChain4j agent Heartwood's tools. Needs dev.langchain4j:langchain4j-mcp, HEARTWOOD_URL and HEARTWOOD_KEY. */
public class MemoryTools {
    public static void main(String[] arguments) throws Exception {
        try (McpClient heartwood = DefaultMcpClient.builder()
                .transport(StreamableHttpMcpTransport.builder()
                        .url(System.getenv("HEARTWOOD_URL") + "/mcp")
                        .customHeaders(Map.of("Authorization", "Bearer " + System.getenv("HEARTWOOD_KEY")))
                        .build())
                .build()) {
            // With a model: AiServices.builder(Assistant.class).chatModel(model).toolProvider(provider).build()
            ToolProvider provider = McpToolProvider.builder()
                    .mcpClients(heartwood)
                    .filterToolNames("oml_recall", "oml_remember")
                    .build();

            // Without one, these are the calls that it would ask for.
            ToolProviderResult tools = provider.provideTools(new ToolProviderRequest("chat", UserMessage.from("Hello")));
            System.out.println(call(tools, "oml_recall", "{\"query\": \"Can I get my money back?\"}"));
            System.out.println(call(tools, "oml_remember", "{\"text\": \"Dogs may travel on deck.\"}"));
        }
    }

    private static String call(ToolProviderResult tools, String name, String arguments) {
        return tools.toolExecutorByName(name)
                .execute(ToolExecutionRequest.builder().name(name).arguments(arguments).build(), "chat");
    }
}
