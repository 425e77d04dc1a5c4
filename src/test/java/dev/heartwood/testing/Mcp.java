package dev.heartwood.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.tool.ToolResult;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;

/** Speaks to {@code /mcp} by hand, to send what a tidy client would not. */
public record Mcp(Client client) implements Tools {
    public HttpResponse<String> send(String method, String path, HttpRequest.BodyPublisher body) {
        return client.start(method, path, body).join();
    }

    public HttpResponse<String> post(String body) {
        return send("POST", "/mcp", HttpRequest.BodyPublishers.ofString(body));
    }

    public static String request(String method, String params) {
        return Client.json("{'jsonrpc': '2.0', 'id': 1, 'method': '" + method + "', 'params': " + params + "}")
                .toString();
    }

    public JsonNode ask(String method, String params) {
        HttpResponse<String> response = post(request(method, params));
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return Client.json(response.body());
    }

    public List<String> toolNames() {
        return ask("tools/list", "{}")
                .at("/result/tools")
                .valueStream()
                .map(tool -> tool.path("name").asText())
                .toList();
    }

    @Override
    public ToolResult call(String tool, String arguments) {
        JsonNode result = ask("tools/call", "{'name': '" + tool + "', 'arguments': " + arguments + "}")
                .required("result");
        return new ToolResult(
                (ObjectNode) result.path("structuredContent"),
                result.at("/content/0/text").asText(),
                result.path("isError").asBoolean());
    }
}
