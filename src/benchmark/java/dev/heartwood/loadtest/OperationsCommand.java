package dev.heartwood.loadtest;

import dev.heartwood.benchmark.Timings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "operations",
        description =
                "Every other operation in a small tenant and a large one, and review with a short queue and a long one.")
final class OperationsCommand implements Callable<Integer> {
    private static final int DISTINCT_TEXTS = 10_000;
    private static final int MOST_PASSES = 100;

    enum Part {
        TABLE,
        REVIEW
    }

    @Mixin
    Inputs inputs = new Inputs();

    @Option(names = "--only", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}.")
    Set<Part> parts = EnumSet.allOf(Part.class);

    @Option(
            names = "--matching",
            paramLabel = "TEXT",
            description = "Run only the table's groups that have this in a path.")
    String matching = "";

    @Option(names = "--few", description = "Rows in the small tenant.")
    int few = 1000;

    @Option(names = "--many", description = "Rows in the large tenant.")
    int many = 100_000;

    @Option(names = "--few-held", description = "Held memories in the short queue.")
    int fewHeld = 500;

    @Option(names = "--many-held", description = "Held memories in the long queue.")
    int manyHeld = 50_000;

    @Override
    public Integer call() throws IOException {
        try (Workbench bench = new Workbench(inputs)) {
            List<String> texts = bench.texts.memories(Math.min(many, DISTINCT_TEXTS));
            StoredVectors vectors = new StoredVectors(bench.kept);
            vectors.prepare(texts);
            Server server = bench.own(new Server(bench, bench.scratch.resolve("operations"), 2048));
            server.start(Server.embeddingAt(bench.own(new EmbeddingEndpoint(vectors::of))));
            if (parts.contains(Part.REVIEW)) {
                ReviewRace.run(server, texts, fewHeld, manyHeld, inputs);
            }
            if (parts.contains(Part.TABLE)) {
                FilledTenant small = new FilledTenant(server, texts, few);
                FilledTenant large = new FilledTenant(server, texts, many);
                server.database().settle();
                Report.heading(
                        "Median ms at " + few + " rows and at " + many + ", their ratio, and the calls timed at each");
                for (List<Operation> group : Operation.read("timed")) {
                    if (group.stream().anyMatch(operation -> operation.path().contains(matching))) {
                        time(group, server, small, large);
                    }
                }
            }
        }
        return 0;
    }

    /** The tenants take turns, so that neither meets a warmer server. The first half of the passes is the warm-up. */
    private void time(List<Operation> group, Server server, FilledTenant small, FilledTenant large) throws IOException {
        List<List<Double>> inSmall = new ArrayList<>();
        List<List<Double>> inLarge = new ArrayList<>();
        long start = System.nanoTime();
        do {
            inSmall.add(small.perform(group, server));
            inLarge.add(large.perform(group, server));
        } while (inSmall.size() < MOST_PASSES && Load.secondsSince(start) < inputs.seconds / 10 * group.size());
        for (int i = 0; i < group.size(); i++) {
            Timings before = laterHalf(inSmall, i);
            double after = laterHalf(inLarge, i).percentile(50);
            Report.growth(group.get(i).label(), before.percentile(50), after, before.count());
        }
    }

    private static Timings laterHalf(List<List<Double>> passes, int operation) {
        Timings timings = new Timings();
        passes.stream().skip(passes.size() / 2).forEach(pass -> timings.add(pass.get(operation)));
        return timings;
    }
}
