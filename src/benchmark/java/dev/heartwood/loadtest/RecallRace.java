package dev.heartwood.loadtest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.heartwood.client.LocalFailure;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Recall's latency beside the peers', with the same memories and the same questions. */
final class RecallRace {
    private static final String REST = "Heartwood, REST";
    private static final String MCP = "Heartwood, MCP";
    private static final String MEM0 = "mem0";
    private static final String UNTUNED_MEM0 = "mem0, untuned";
    private static final String SQL = "SQL hybrid";
    private static final int MEM0_TARGET_SIZE = 6000;
    private static final int SQL_TARGET_SIZE = 100_000;
    private static final int ROUNDS = 3;
    private static final int COMPARED_QUERIES = 500;

    private final Workbench bench;
    private final Server server;
    private final List<Integer> sizes;
    private final int largest;

    RecallRace(Workbench bench, Server server, List<Integer> sizes) throws IOException {
        this.bench = bench;
        this.server = server;
        this.sizes = sizes;
        largest = Collections.max(sizes);
        if (!sizes.stream().allMatch(size -> Scope.isLoaded(server, name(size)))) {
            server.start(Map.of());
            for (int size : sizes) {
                scope(size);
            }
            server.database().settle();
            server.close();
        }
    }

    void run(Peers peers, int mem0UpTo, int manyClients) throws IOException {
        for (int size : sizes) {
            peers.hybrid(name(size)).load(bench.texts.memories(size));
            if (size <= mem0UpTo) {
                peers.mem0().load(name(size), bench.texts.memories(size));
                peers.mem0().tune(name(size));
                peers.mem0().load(untuned(size), bench.texts.memories(size));
            }
        }
        double started = server.start(Map.of());
        Report.heading("After a start, with " + largest + " memories");
        Report.figure("Start", started, "s");
        Scope scope = scope(largest);
        Report.figure("First recall", ask(scope::recall).apply(Load.of(1, 1)).p50(), "ms");

        Set<String> warm = new HashSet<>();
        for (int size : sizes) {
            Map<String, Function<Load, Run>> systems = systems(size, peers, size <= mem0UpTo);
            systems.forEach((system, ask) -> {
                // REST warms most of what MCP runs, and one mem0 the other. The peers have less code to compile.
                double cold = bench.inputs.warmUp / (system.equals(REST) ? 1 : system.equals(UNTUNED_MEM0) ? 10 : 2);
                ask.apply(Load.lasting(warm.add(system) ? cold : bench.inputs.seconds / ROUNDS, 2, 0))
                        .requireAnswers(system);
            });
            for (int clients : List.of(1, manyClients)) {
                Report.heading("Recall among " + size + " memories, clients: " + clients);
                report(size, race(systems, clients));
            }
        }
        Report.heading("Memory, with " + sizes.stream().mapToInt(size -> size).sum() + " memories");
        Report.atMost("Live heap, MB", server.liveHeapMb(), server.heapMb);
    }

    void compareWithExact() throws IOException {
        if (!server.isRunning()) {
            server.start(Map.of());
        }
        List<Set<String>> usual = topTens();
        server.start(Map.of("HEARTWOOD_RECALL_EXACT", "true"));
        List<Set<String>> exact = topTens();
        int wanted = exact.stream().mapToInt(Set::size).sum();
        if (wanted == 0) {
            throw new LocalFailure("The exact scan found nothing.");
        }
        long found = IntStream.range(0, exact.size())
                .mapToLong(i ->
                        exact.get(i).stream().filter(usual.get(i)::contains).count())
                .sum();
        Report.heading("Agreement among " + largest + " memories, over " + exact.size() + " questions");
        Report.atLeast("Share of the exact top ten", (double) found / wanted, 0.98);
    }

    private Map<String, Function<Load, Run>> systems(int size, Peers peers, boolean withMem0) throws IOException {
        Scope scope = scope(size);
        Map<String, Function<Load, Run>> systems = new LinkedHashMap<>();
        systems.put(REST, ask(scope::recall));
        systems.put(MCP, ask(scope::recallOverMcp));
        systems.put(SQL, load -> peers.hybrid(name(size)).search(load, bench.texts));
        if (withMem0) {
            systems.put(MEM0, load -> peers.mem0().search(name(size), load, bench.texts));
            systems.put(UNTUNED_MEM0, load -> peers.mem0().search(untuned(size), load, bench.texts));
        }
        return systems;
    }

    private Function<Load, Run> ask(Function<String, Wire.Request> request) {
        List<Wire.Request> requests = bench.texts.queries.stream().map(request).toList();
        return load -> load.run(
                server::connect, (wire, number) -> Scope.hasHits(wire.send(requests.get(number % requests.size()))));
    }

    /** The systems take turns, so that a slow spell of the machine does not fall on one. */
    private Map<String, Run> race(Map<String, Function<Load, Run>> systems, int clients) {
        Map<String, Run> runs = new LinkedHashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            Load load =
                    Load.lasting(bench.inputs.seconds / ROUNDS, clients, round * bench.texts.queries.size() / ROUNDS);
            systems.forEach((system, ask) -> runs.merge(system, ask.apply(load), (a, b) -> Run.sum(List.of(a, b))));
        }
        return runs;
    }

    private static void report(int size, Map<String, Run> runs) {
        runs.forEach((system, run) -> Report.run(system, run.requireAnswers(system)));
        Run rest = requireNonNull(runs.get(REST));
        runs.forEach((system, run) -> {
            for (int percent : List.of(50, 95)) {
                double ratio =
                        rest.timings().percentile(percent) / run.timings().percentile(percent);
                String label = "REST / " + system + ", p" + percent;
                if (system.equals(MCP)) {
                    Report.atMost("MCP / REST, p" + percent, 1 / ratio, 1.25);
                } else if (system.equals(size == MEM0_TARGET_SIZE ? MEM0 : size == SQL_TARGET_SIZE ? SQL : "")) {
                    Report.atMost(label, ratio, 0.25);
                } else if (!system.equals(REST)) {
                    Report.figure(label, ratio, "");
                }
            }
        });
    }

    private List<Set<String>> topTens() throws IOException {
        Scope scope = scope(largest);
        try (Wire wire = server.connect()) {
            return bench.texts.queries.stream()
                    .limit(COMPARED_QUERIES)
                    .map(query -> Wire.json(wire.send(scope.recall(query)))
                            .path("hits")
                            .valueStream()
                            .map(hit -> hit.at("/memory/artifact_id").asText())
                            .collect(toSet()))
                    .toList();
        }
    }

    private Scope scope(int size) throws IOException {
        return Scope.serving(server, name(size), bench.texts.memories(size));
    }

    private static String untuned(int size) {
        return "untuned_" + size;
    }

    private static String name(int size) {
        return "memories_" + size;
    }
}
