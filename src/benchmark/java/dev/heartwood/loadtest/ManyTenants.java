package dev.heartwood.loadtest;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One server whose tenants each serve the same texts, and are asked in turn. */
final class ManyTenants {
    private static final int CLIENTS = 16;
    private static final int LOADERS = 3;

    private final Workbench bench;
    private final Server server;
    private final List<String> names;
    private final List<String> texts;

    ManyTenants(Workbench bench, Server server, int tenants, List<String> texts) {
        this.bench = bench;
        this.server = server;
        this.texts = texts;
        names = IntStream.rangeClosed(1, tenants)
                .mapToObj(number -> "tenant_" + number)
                .toList();
    }

    void load(Map<String, String> settings) throws IOException {
        if (names.stream().allMatch(name -> Scope.isLoaded(server, name))) {
            return;
        }
        server.start(settings);
        Run loading = Load.of(names.size(), LOADERS).<Closeable>run(() -> () -> {}, (none, number) -> {
            scope(names.get(number));
            return true;
        });
        Report.heading("Loading the tenants");
        Report.figure("Imported, embedded and approved in", loading.seconds(), "s");
        server.database().settle();
    }

    void measure(Map<String, String> settings) throws IOException {
        double started = server.start(settings);
        Report.heading(names.size() * texts.size() + " memories over " + names.size() + " tenants");
        Report.figure("Start", started, "s");
        List<Scope> scopes = names.stream().map(this::scope).toList();
        Load.Call<Wire> recall = (wire, number) ->
                Scope.hasHits(wire.send(scopes.get(number % scopes.size()).recall(bench.texts.query(number))));
        Report.run("Each tenant's first recall", Load.of(scopes.size(), 1).run(server::connect, recall));
        Load.lasting(bench.inputs.warmUp, 2, 0).run(server::connect, recall);
        for (int clients : List.of(1, CLIENTS)) {
            Report.run(
                    "Recall, clients: " + clients,
                    Load.lasting(bench.inputs.seconds, clients, 0)
                            .run(server::connect, recall)
                            .requireAnswers("Heartwood"));
        }
        Report.atMost("Live heap, MB", server.liveHeapMb(), server.heapMb);
    }

    private Scope scope(String name) {
        try {
            return Scope.serving(server, name, texts);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
