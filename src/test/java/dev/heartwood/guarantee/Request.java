package dev.heartwood.guarantee;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Mcp;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;

/** A request as text, which need not be well formed. For a tool, the path is its name and the body its arguments. */
record Request(String method, String path, Map<String, String> headers, String body) {
    /** A tool's refusal has the status and the body of the problem in its result. */
    record Answer(int status, String text) {
        boolean succeeded() {
            return status < 300;
        }

        /** Less what differs between any two requests. */
        String appearance() {
            return status + " " + text.replaceAll("\"request_id\":\"[^\"]*\"", "");
        }
    }

    Request replacing(String old, String replacement) {
        Map<String, String> changed = new HashMap<>(headers);
        changed.replaceAll((name, value) -> value.replace(old, replacement));
        return new Request(method, path.replace(old, replacement), changed, body.replace(old, replacement));
    }

    Request with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Request(method, path, more, body);
    }

    Request at(String otherPath) {
        return new Request(method, otherPath, headers, body);
    }

    Request saying(String otherBody) {
        return new Request(method, path, headers, otherBody);
    }

    Answer sendAs(Client caller) {
        for (Map.Entry<String, String> header : headers.entrySet()) {
            caller = caller.with(header.getKey(), header.getValue());
        }
        if (!method.equals(Row.TOOL)) {
            HttpResponse<String> response = caller.exchange(method, path, body);
            return new Answer(response.statusCode(), response.body());
        }
        HttpResponse<String> response = new Mcp(caller).post("""
                {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "%s", "arguments": %s}}
                """.formatted(path, body));
        if (response.statusCode() != 200) {
            return new Answer(response.statusCode(), response.body());
        }
        JsonNode message = Client.json(response.body());
        if (message.has("error")) {
            return new Answer(message.at("/error/code").asInt() == -32603 ? 500 : 400, response.body());
        }
        return new Answer(
                message.at("/result/isError").asBoolean()
                        ? message.at("/result/structuredContent/status").asInt()
                        : 200,
                response.body());
    }

    @Override
    public String toString() {
        String whole = method + " " + path + " " + headers + " " + body;
        return whole.substring(0, Math.min(600, whole.length()));
    }
}
