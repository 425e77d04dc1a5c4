package dev.heartwood.loadtest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.benchmark.Timings;
import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** mem0 on pgvector. It is a library, so it is called and timed inside a Node process, by {@code driver.js}. */
final class Mem0 implements Closeable {
    private final Database database;
    private final StoredVectors vectors;
    private final EmbeddingEndpoint live;
    private final EmbeddingEndpoint stored;
    private final Process node;

    Mem0(Workbench bench, Database database, StoredVectors vectors) throws IOException {
        this.database = database;
        this.vectors = vectors;
        File driver = Workbench.source("mem0").toFile();
        if (!new File(driver, "node_modules/mem0ai").exists()) {
            throw new LocalFailure("mem0 is not installed. Run `npm ci` in " + driver + ".");
        }
        live = bench.own(new EmbeddingEndpoint(vectors.model::embed));
        stored = bench.own(new EmbeddingEndpoint(vectors::of));
        ProcessBuilder builder = Workbench.child(List.of("node", "--no-deprecation", "driver.js"))
                .directory(driver)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("MEM0_TELEMETRY", "false");
        builder.environment().put("MEM0_DIR", bench.scratch.resolve("mem0").toString());
        node = builder.start();
    }

    void load(String name, List<String> texts) throws IOException {
        String table = collection(name);
        if (!database.has(table) || database.number("select count(*) from " + table) != texts.size()) {
            vectors.prepare(texts);
            Report.progress("Loading " + table);
            drop(name);
            order("add", name, stored, texts, Load.of(texts.size(), 4), false);
        }
        if (!database.has(table + "_hnsw_idx")) {
            throw new LocalFailure(table + " lacks its HNSW index.");
        }
        database.settle();
    }

    /**
     * Adds two things that mem0 does not create for itself: an index for its keyword search, and the statistics without
     * which the planner takes its filter for a narrow one and passes the HNSW index over.
     */
    void tune(String name) {
        database.execute("""
                create index if not exists %1$s_words on %1$s using gin (to_tsvector('simple', payload->>'textLemmatized'));
                create statistics if not exists %1$s_users on (payload->>'user_id') from %1$s
                """.formatted(collection(name)));
        database.settle();
    }

    void drop(String name) {
        database.execute("drop table if exists " + collection(name));
    }

    Run add(String name, Load load, List<String> texts) {
        return run(order("add", name, live, texts, load, false));
    }

    Run search(String name, Load load, Texts texts) {
        return run(order("search", name, live, texts.queries, load, false));
    }

    List<List<String>> answers(String name, List<String> queries) {
        return order("search", name, live, queries, Load.of(queries.size(), 2), true)
                .path("found")
                .valueStream()
                .map(found -> found.valueStream().map(JsonNode::asText).toList())
                .toList();
    }

    private static String collection(String name) {
        return "mem0_" + name;
    }

    private static Run run(JsonNode answer) {
        Timings timings = new Timings();
        answer.path("millis").forEach(took -> timings.add(took.asDouble()));
        return new Run(
                timings,
                answer.path("seconds").asDouble(),
                answer.path("answered").asInt());
    }

    private JsonNode order(
            String act, String name, EmbeddingEndpoint embeddings, List<String> texts, Load load, boolean keep) {
        ObjectNode order = Api.JSON.valueToTree(load);
        order.put("act", act)
                .put(
                        "database",
                        "postgresql://" + Database.USER + ":" + database.password() + "@127.0.0.1:" + database.port()
                                + "/" + database.name())
                .put("collection", collection(name))
                .put("embeddings", embeddings.url())
                .put("dimensions", PeerModel.DIMENSIONS)
                .put("hits", Scope.HITS)
                .put("keep", keep)
                .set("texts", Api.JSON.valueToTree(texts));
        try {
            node.outputWriter(UTF_8).append(order.toString()).append('\n').flush();
            String answer = node.inputReader(UTF_8).readLine();
            if (answer == null) {
                throw new LocalFailure("mem0 failed, so nothing was measured.");
            }
            return Api.JSON.readTree(answer);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        Workbench.stop(node);
    }
}
