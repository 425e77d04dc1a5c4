package dev.heartwood.loadtest;

import dev.heartwood.benchmark.RetrievalSet;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "peers", description = "Heartwood beside mem0 on pgvector, a bare SQL hybrid and bare inserts.")
final class PeersCommand implements Callable<Integer> {
    enum Part {
        RECALL,
        EXACT,
        WRITES,
        QUALITY
    }

    @Mixin
    Inputs inputs = new Inputs();

    @Option(
            names = "--postgres",
            paramLabel = "DIR",
            required = true,
            description = "PostgreSQL with pgvector, whose programs are in DIR/bin.")
    Path postgres = Path.of("");

    @Option(names = "--only", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}.")
    Set<Part> parts = EnumSet.allOf(Part.class);

    @Option(names = "--sizes", split = ",", description = "Memories in the scope.")
    List<Integer> sizes = List.of(600, 6000, 100_000);

    @Option(names = "--mem0-up-to", description = "The largest size that mem0, which has no bulk load, is given.")
    int mem0UpTo = 6000;

    @Option(names = "--clients", description = "How many clients are many.")
    int clients = 16;

    @Option(names = "--writes", description = "Submits in the longest timed series.")
    int writes = 20_000;

    @Override
    public Integer call() throws IOException {
        try (Workbench bench = new Workbench(inputs)) {
            PeerCluster cluster = bench.own(new PeerCluster(postgres, bench.kept));
            cluster.start();
            StoredVectors vectors = new StoredVectors(bench.kept);
            Peers peers = new Peers(cluster.database, vectors, bench.own(new Mem0(bench, cluster.database, vectors)));
            if (parts.contains(Part.RECALL) || parts.contains(Part.EXACT)) {
                Server server = bench.own(new Server(bench, bench.kept.resolve("recall"), 1024));
                RecallRace race = new RecallRace(bench, server, sizes);
                if (parts.contains(Part.RECALL)) {
                    race.run(peers, mem0UpTo, clients);
                }
                if (parts.contains(Part.EXACT)) {
                    race.compareWithExact();
                }
                server.close();
            }
            if (parts.contains(Part.WRITES) || parts.contains(Part.QUALITY)) {
                Server server = bench.own(new Server(bench, bench.scratch.resolve("writes"), 1024));
                server.start(Map.of());
                if (parts.contains(Part.QUALITY)) {
                    for (RetrievalSet set : bench.sets) {
                        Quality.compare(set, server, peers);
                    }
                }
                if (parts.contains(Part.WRITES)) {
                    new WriteRace(bench, server, writes, clients).run(peers.mem0());
                }
            }
        }
        return 0;
    }
}
