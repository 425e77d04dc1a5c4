package dev.heartwood.loadtest;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A tenant with a number of served memories and a fiftieth as many of each other record, in which operations are performed. */
final class FilledTenant {
    private static final int MEMORIES_A_RECORD = 50;
    private static final int TAGS = 20;
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\w+)");
    private static final Pattern NOTHING_DONE =
            Pattern.compile("\"items\":\\[]|\"hits\":\\[]|\"error\":\\{|\"isError\":true");
    private static final int EXAMINED_CHARACTERS = 20_000;

    private final Scope scope;
    private final Map<String, String> variables = new HashMap<>();
    private int passes;

    FilledTenant(Server server, List<String> texts, int rows) throws IOException {
        Report.progress("Filling a tenant with " + rows + " rows");
        scope = Scope.create(server, "operations");
        String dataset = scope.serve(
                server,
                IntStream.range(0, rows)
                        .mapToObj(row -> Map.of(
                                "text", texts.get(row % texts.size()),
                                "row_key", "row-" + row,
                                "claim_key", "claim-" + row,
                                "tags", List.of(row == 0 ? "rare" : "tag-" + row % TAGS),
                                "metadata", Map.of("shelf", row % TAGS),
                                "occurred_at",
                                        Instant.parse("2020-01-01T00:00:00Z")
                                                .plus(Duration.ofMinutes(row))
                                                .toString()))
                        .toList());
        variables.putAll(Map.of(
                "tenant", scope.keys().tenant(),
                "root", scope.keys().root(),
                "area", scope.workarea(),
                "dataset", dataset,
                "operator", server.operatorKey(),
                "admin", scope.keys().admin(),
                "agent", scope.keys().agent(),
                "reviewer", scope.keys().reviewer()));
        variables.put("words", texts.get(0).replaceAll("[^\\p{L}\\d]+", " "));
        List<List<Operation>> filling = Operation.read("filling");
        perform(filling.get(0), server);
        for (int record = 0; record < Math.max(1, rows / MEMORIES_A_RECORD); record++) {
            perform(filling.get(1), server);
        }
    }

    /** Returns the milliseconds that each took. */
    List<Double> perform(List<Operation> group, Server server) throws IOException {
        variables.put("n", Integer.toString(++passes));
        List<Double> millis = new ArrayList<>();
        try (Wire wire = server.connect()) {
            // A connection's first request also pays for accepting it.
            wire.send(new Wire.Request("GET", "/healthz", "", ""));
            for (Operation operation : group) {
                Wire.Request request = request(operation);
                long start = System.nanoTime();
                String answer = wire.send(request);
                while (operation.method().equals("AWAIT") && !answer.contains(operation.body())) {
                    if (answer.contains("\"failed\"")
                            || Load.secondsSince(start) > Duration.ofMinutes(10).toSeconds()) {
                        throw new LocalFailure(operation.label() + " did not finish: " + answer);
                    }
                    LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
                    answer = wire.send(request);
                }
                millis.add(Load.secondsSince(start) * 1000);
                examine(operation, answer);
            }
        }
        return millis;
    }

    private Wire.Request request(Operation operation) throws IOException {
        String key = fill("$" + operation.caller());
        String headers = Wire.Request.headers(key, scope.workarea());
        String path = fill(operation.path());
        String body = fill(operation.body());
        return switch (operation.method()) {
            case "MCP" -> Wire.Request.tool(path, key, scope.workarea(), Api.JSON.readTree(body));
            case "AWAIT" -> new Wire.Request("GET", path, headers, "");
            default -> new Wire.Request(operation.method(), path, headers, body);
        };
    }

    private void examine(Operation operation, String answer) {
        String head = answer.substring(0, Math.min(answer.length(), EXAMINED_CHARACTERS));
        if (NOTHING_DONE.matcher(head).find()) {
            throw new LocalFailure(operation.label() + " failed, or found nothing: " + head);
        }
        operation.captures().forEach((variable, pointer) -> {
            JsonNode value = Wire.json(answer).at(pointer);
            if (!value.isTextual()) {
                throw new LocalFailure(operation.label() + " has no " + pointer + ": " + head);
            }
            variables.put(variable, value.asText());
        });
    }

    private String fill(String template) {
        return VARIABLE.matcher(template)
                .replaceAll(
                        name -> Matcher.quoteReplacement(requireNonNull(variables.get(name.group(1)), name.group())));
    }
}
