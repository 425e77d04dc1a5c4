package dev.heartwood.loadtest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.client.Api;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** One bot with a private workarea for each customer, in which its notes stay held. */
final class ManyCustomers {
    private static final int CLIENTS = 16;
    private static final int PER_SECOND = 50;
    private static final int QUERY_WORDS = 8;

    private final Workbench bench;
    private final Server server;
    private final List<String> texts;
    private final Scope support;
    private final Map<Integer, Scope> customers = new ConcurrentHashMap<>();

    private record Note(Scope customer, String text) {}

    ManyCustomers(Workbench bench, Server server, List<String> texts) throws IOException {
        this.bench = bench;
        this.server = server;
        this.texts = texts;
        support = Scope.create(server, "customers");
    }

    void load(int count) throws IOException {
        Api admin = support.company(server).admin;
        admin.post("/v2/workareas/" + support.workarea() + "/policy", Map.of("shared_down", true));
        support.serve(server, Scope.submissions(texts.subList(0, Math.min(texts.size(), Scope.BATCH))));
        String parent = admin.post(
                        "/v2/workareas",
                        Map.of("name", "customers", "parent_id", support.workarea(), "policy", Map.of("private", true)))
                .path("workarea_id")
                .asText();

        Report.heading(count + " private workareas");
        Report.run("Create each", Load.of(count, CLIENTS).run(server::connect, (wire, number) -> {
            JsonNode created = Wire.json(wire.send(Wire.Request.post(
                    "/v2/workareas:ensure",
                    support.keys().admin(),
                    parent,
                    Map.of("name", "customer-" + number, "parent_id", parent))));
            return customers.put(
                            number,
                            new Scope(
                                    support.keys(), created.path("workarea_id").asText()))
                    == null;
        }));
        Report.run(
                "Write a first note in each",
                Load.of(count, CLIENTS).run(server::connect, (wire, number) -> write(wire, firstNote(number))));
        Report.figure(
                "  then embedding drains in",
                support.awaitEmbedded(server, count + Math.min(texts.size(), Scope.BATCH)),
                "s");
        server.database().settle();
    }

    void measure(Map<String, String> settings, int seconds) throws IOException {
        Report.figure("Start", server.start(settings), "s");
        Load.lasting(bench.inputs.warmUp, 2, 0).run(server::connect, (wire, number) -> {
            Note note = newNote(-1 - number);
            return write(wire, note) && recall(wire, note);
        });

        Load traffic = Load.of(seconds * PER_SECOND, CLIENTS);
        AtomicInteger written = new AtomicInteger(-1);
        CompletableFuture<Run> submits =
                Load.inBackground(() -> traffic.paced(PER_SECOND, server::connect, (wire, number) -> {
                    boolean stored = write(wire, newNote(number));
                    written.set(number);
                    return stored;
                }));
        Load half = Load.of(traffic.count() / 2, CLIENTS);
        CompletableFuture<Run> latest = Load.inBackground(() ->
                half.paced(PER_SECOND / 2.0, server::connect, (wire, number) -> recall(wire, newNote(written.get()))));
        Run quiet = half.paced(
                PER_SECOND / 2.0,
                server::connect,
                (wire, number) -> recall(wire, firstNote(scattered(traffic.count() + number))));
        Report.run("Submit", submits.join());
        Report.run("Recall of the latest note", latest.join().requireAnswers("Recall of the latest note"));
        Report.run("Recall of a first note", quiet.requireAnswers("Recall of a first note"));
        Report.atMost("Live heap, MB", server.liveHeapMb(), server.heapMb);
    }

    private Note firstNote(int customer) {
        return new Note(requireNonNull(customers.get(customer)), texts.get(customer % texts.size()));
    }

    private Note newNote(int number) {
        return new Note(
                requireNonNull(customers.get(scattered(number))), texts.get(Math.floorMod(number, texts.size())));
    }

    private int scattered(int number) {
        return new SplittableRandom(number).nextInt(customers.size());
    }

    private static boolean write(Wire wire, Note note) {
        return !wire.send(note.customer().submit(note.text())).isEmpty();
    }

    /** Asks with the note's first words. The shared memories are served, so a held hit is the customer's own. */
    private static boolean recall(Wire wire, Note note) {
        String query = Stream.of(note.text().split(" ", -1)).limit(QUERY_WORDS).collect(joining(" "));
        return wire.send(note.customer().recall(query)).contains("\"state\":\"held\"");
    }
}
