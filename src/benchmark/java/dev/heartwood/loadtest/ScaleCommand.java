package dev.heartwood.loadtest;

import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "scale",
        description = "A million memories over many tenants, and a private workarea for each of many customers.")
final class ScaleCommand implements Callable<Integer> {
    private static final int HEAP_MB = 4096;

    enum Part {
        TENANTS,
        CUSTOMERS
    }

    @Mixin
    Inputs inputs = new Inputs();

    @Option(names = "--only", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}.")
    Set<Part> parts = EnumSet.allOf(Part.class);

    @Option(names = "--tenants", description = "How many tenants.")
    int tenants = 100;

    @Option(names = "--memories", description = "Memories in each tenant, and different notes among the customers.")
    int memories = 10_000;

    @Option(names = "--customers", description = "How many private workareas.")
    int customers = 200_000;

    @Option(names = "--traffic", description = "Seconds for which the customers are written and recalled.")
    int traffic = 40;

    @Override
    public Integer call() throws IOException {
        try (Workbench bench = new Workbench(inputs)) {
            List<String> texts = bench.texts.memories(memories);
            StoredVectors vectors = new StoredVectors(bench.kept);
            vectors.prepare(texts);
            Map<String, String> loading = Server.embeddingAt(bench.own(new EmbeddingEndpoint(vectors::of)));
            Map<String, String> timing = Server.embeddingAt(bench.own(new EmbeddingEndpoint(vectors.model::embed)));
            if (parts.contains(Part.TENANTS)) {
                Server server = bench.own(
                        new Server(bench, bench.kept.resolve("tenants-" + tenants + "-" + memories), HEAP_MB));
                ManyTenants many = new ManyTenants(bench, server, tenants, texts);
                many.load(loading);
                many.measure(timing);
                server.close();
            }
            if (parts.contains(Part.CUSTOMERS)) {
                Server server = bench.own(new Server(bench, bench.scratch.resolve("customers"), HEAP_MB));
                server.start(loading);
                ManyCustomers many = new ManyCustomers(bench, server, texts);
                many.load(customers);
                many.measure(timing, traffic);
            }
        }
        return 0;
    }
}
