package dev.heartwood.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Times {@code get_observation} in a store with few captures and in one with many. */
public final class ObservationBenchmark {
    private static final int FEW = 100;
    private static final int MANY = 10_000;
    private static final int READS = 3000;

    private ObservationBenchmark() {}

    /** Median times, in milliseconds. */
    public record Result(String store, double fewCaptures, double manyCaptures, double ratio, double save) {}

    /** Through {@code /mcp}, in a new tenant. */
    public static Result onServer(Api operator) {
        Api admin = operator.as(operator.post("/v2/tenants", Map.of("name", "benchmark observations"))
                .path("token")
                .asText());
        Api agent = admin.as(
                admin.post("/v2/keys", Map.of("principal", "benchmark", "held_by", "agent", "roles", List.of("writer")))
                        .path("token")
                        .asText());
        return measure("server, over HTTP", request -> agent.call("/mcp", request));
    }

    /** Through a process that serves MCP on its standard streams. */
    public static Result onStdio(ProcessBuilder command) throws IOException {
        Process process = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        try (PrintWriter requests = new PrintWriter(process.getOutputStream(), true, UTF_8);
                BufferedReader answers = process.inputReader(UTF_8)) {
            return measure("files, over stdio", request -> {
                requests.println(request);
                try {
                    return Api.JSON.readTree(answers.readLine());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } finally {
            process.destroy();
        }
    }

    private static Result measure(String store, UnaryOperator<JsonNode> server) {
        List<String> ids = new ArrayList<>();
        Timings saves = new Timings();
        List<Double> medians = new ArrayList<>();
        for (int captures : List.of(FEW, MANY)) {
            while (ids.size() < captures) {
                Map<String, Object> feedback = Map.of(
                        "skillName",
                        "benchmark",
                        "userFeedback",
                        "Answer " + ids.size() + " was wrong.",
                        "confirmedByUser",
                        true);
                ids.add(saves.time(() -> call(server, "save_observation", feedback))
                        .path("observationId")
                        .asText());
            }
            // The earlier passes warm the JVM and the store.
            medians.add(Stream.generate(() -> read(server, ids))
                    .limit(3)
                    .toList()
                    .get(2)
                    .percentile(50));
        }
        return new Result(store, medians.get(0), medians.get(1), medians.get(1) / medians.get(0), saves.percentile(50));
    }

    private static Timings read(UnaryOperator<JsonNode> server, List<String> ids) {
        Timings reads = new Timings();
        new Random(1)
                .ints(READS, 0, ids.size())
                .forEach(i -> reads.time(() -> call(server, "get_observation", Map.of("observationId", ids.get(i)))));
        return reads;
    }

    private static JsonNode call(UnaryOperator<JsonNode> server, String tool, Map<String, Object> arguments) {
        JsonNode answer = server.apply(Api.JSON.valueToTree(Map.of(
                "jsonrpc",
                "2.0",
                "id",
                1,
                "method",
                "tools/call",
                "params",
                Map.of("name", tool, "arguments", arguments))));
        if (answer.at("/result/isError").asBoolean(true)) {
            throw new LocalFailure(tool + " failed: " + answer);
        }
        return answer.at("/result/structuredContent");
    }
}
