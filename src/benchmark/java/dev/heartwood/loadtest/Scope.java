package dev.heartwood.loadtest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.benchmark.Company;
import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** A workarea of a company, and what its agent asks there. */
record Scope(Company.Keys keys, String workarea) {
    static final int HITS = 10;
    static final int BATCH = 1000;

    static Scope create(Server server, String name) throws IOException {
        Company company = new Company(server.operator(), name + " " + UUID.randomUUID());
        return new Scope(company.keys, company.newWorkarea());
    }

    /** A tenant that serves the texts. One that an earlier run loaded whole under this name is used again. */
    static Scope serving(Server server, String name, List<String> texts) throws IOException {
        File record = recordOf(server, name);
        if (record.exists()) {
            return Api.JSON.readValue(record, Scope.class);
        }
        Report.progress("Loading Heartwood's " + name);
        Scope scope = create(server, name);
        scope.serve(server, submissions(texts));
        Api.JSON.writeValue(record, scope);
        return scope;
    }

    static boolean isLoaded(Server server, String name) {
        return recordOf(server, name).exists();
    }

    private static File recordOf(Server server, String name) {
        return server.folder.resolve(name + ".scope.json").toFile();
    }

    static List<Map<String, String>> submissions(List<String> texts) {
        return texts.stream().map(text -> Map.of("text", text)).toList();
    }

    static <T> List<List<T>> batches(List<T> items) {
        return IntStream.iterate(0, from -> from < items.size(), from -> from + BATCH)
                .mapToObj(from -> items.subList(from, Math.min(items.size(), from + BATCH)))
                .toList();
    }

    Company company(Server server) throws IOException {
        return new Company(server.operator(), keys);
    }

    /** Imports the rows as one dataset, has it approved, and returns its id. */
    String serve(Server server, List<?> rows) throws IOException {
        Company company = company(server);
        Api agent = company.agentIn(workarea);
        String id = agent.post(
                        "/v2/datasets",
                        Map.of(
                                "workarea_id",
                                workarea,
                                "source",
                                UUID.randomUUID().toString()))
                .path("dataset_id")
                .asText();
        String dataset = "/v2/datasets/" + id;
        for (List<?> batch : batches(rows)) {
            JsonNode refused =
                    agent.post(dataset + "/rows", Map.of("rows", batch)).path("refused");
            if (!refused.isEmpty()) {
                throw new LocalFailure("Heartwood refused rows: " + refused);
            }
        }
        agent.post(dataset + "/seal", Map.of());
        Load.await(
                "the import's embedding",
                () -> !agent.get(dataset).path("state").asText().equals("embedding"));
        company.approveSome(workarea);
        JsonNode imported = agent.get(dataset);
        if (!imported.path("state").asText().equals("promoted")
                || imported.at("/counts/added").asInt() != rows.size()) {
            throw new LocalFailure("Not all " + rows.size() + " rows are served: " + imported);
        }
        return id;
    }

    /** Returns the seconds until the background has embedded that many of the tenant's versions. */
    double awaitEmbedded(Server server, int versions) throws IOException {
        Database database = server.database();
        String embedded = "select count(*) from memory_vector where tenant_id = '" + keys.tenant() + "'";
        return Load.await("the background's embedding", () -> database.number(embedded) >= versions);
    }

    Wire.Request post(String path, Object body) {
        return Wire.Request.post(path, keys.agent(), workarea, body);
    }

    Wire.Request submit(String text) {
        return post("/v1/memories", Map.of("text", text));
    }

    Wire.Request recall(String query) {
        return post("/v1/memories/recall", Map.of("query", query, "k", HITS));
    }

    Wire.Request recallOverMcp(String query) {
        return Wire.Request.tool("oml_recall", keys.agent(), workarea, Map.of("query", query, "k", HITS));
    }

    /** Looks at the answer without parsing it. Inside a JSON string these quotes would be escaped. */
    static boolean hasHits(String answer) {
        if (!answer.contains("\"hits\":[")) {
            throw new LocalFailure("Recall failed: " + answer);
        }
        return !answer.contains("\"hits\":[]");
    }
}
