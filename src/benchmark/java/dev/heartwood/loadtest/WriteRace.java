package dev.heartwood.loadtest;

import dev.heartwood.benchmark.Company;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Submits beside mem0's adds, and beside bare inserts. Each series starts with nothing left to embed. */
final class WriteRace {
    /** mem0 embeds before it answers, so its series are shorter. */
    private static final int MEM0_DIVISOR = 40;

    /** The compiler needs tens of thousands of requests to settle. Both servers get as many. */
    private static final int WARM_UP_FACTOR = 3;

    private static final String COLLECTION = "writes";

    private final Workbench bench;
    private final Server server;
    private final Scope scope;
    private final List<String> texts;
    private final int count;
    private final int clients;
    private final List<String> agents;
    private int submitted;

    private record Agent(Wire wire, String key) implements Closeable {
        @Override
        public void close() throws IOException {
            wire.close();
        }
    }

    WriteRace(Workbench bench, Server server, int count, int clients) throws IOException {
        this.bench = bench;
        this.server = server;
        this.count = count;
        scope = Scope.create(server, "writes");
        texts = bench.texts.memories(2 * count);
        this.clients = clients;
        Company company = scope.company(server);
        agents = IntStream.range(0, clients)
                .mapToObj(number -> company.newAgentKey("writer " + number))
                .toList();
    }

    void run(Mem0 mem0) throws IOException {
        Report.heading("Writes");
        mem0.drop(COLLECTION);
        int adds = Math.max(clients, count / MEM0_DIVISOR);
        mem0.add(COLLECTION, Load.of(adds, clients), texts.subList(0, adds));
        Run add = report("mem0 add, one client", mem0.add(COLLECTION, Load.of(adds, 1), texts.subList(adds, 2 * adds)));
        Run addMany = report(
                "mem0 add, clients: " + clients,
                mem0.add(COLLECTION, Load.of(adds, clients), texts.subList(2 * adds, 3 * adds)));

        warmHeartwood();
        // Meanwhile Heartwood sweeps what was erased out of its index.
        BareServer bare = bench.own(new BareServer(bench.scratch.resolve("bare"), server));
        bare.awaitReady();
        send(Load.of(WARM_UP_FACTOR * count, clients), bare::connect, scope, texts);

        Run inserts =
                report("Bare insert, clients: " + clients, send(Load.of(count, clients), bare::connect, scope, texts));
        bare.requireRows((WARM_UP_FACTOR + 1) * count);
        bare.close();
        Run many = report("Submit, clients: " + clients, submit(Load.of(count, clients)));
        Report.atLeast("Submits / bare inserts a second", many.perSecond() / inserts.perSecond(), 0.5);
        drain();

        Run one = report("Submit, one client", submit(Load.of(count / 4, 1)));
        Report.atMost("Submit / mem0 add, p50", one.p50() / add.p50(), 0.5);
        drain();

        List<String> items = take(count / 2);
        double batched = items.size() / batch(scope, items).seconds();
        Report.figure("Batch submit, one client", batched, "a second");
        Report.atLeast(
                "Batch submits / mem0's most adds a second",
                batched / Math.max(add.perSecond(), addMany.perSecond()),
                10);
        drain();
    }

    /** Erasing the workarea leaves nothing to embed. */
    private void warmHeartwood() throws IOException {
        Report.progress("Warming Heartwood up");
        Company company = scope.company(server);
        Scope warming = new Scope(scope.keys(), company.newWorkarea());
        int alone = count / 4;
        batch(warming, texts.subList(0, alone));
        send(Load.of(alone, 1), server::connect, warming, texts);
        send(Load.of(WARM_UP_FACTOR * count - alone, clients), server::connect, warming, texts);
        company.admin.post("/v2/workareas/" + warming.workarea() + "/erase", Map.of());
        server.database().settle();
    }

    private Run submit(Load load) {
        return send(load, server::connect, scope, take(load.count()));
    }

    /** Each client is a different agent. */
    private Run send(Load load, Supplier<Wire> connect, Scope target, List<String> sent) {
        Deque<String> unused = new ArrayDeque<>(agents);
        return load.run(
                () -> new Agent(connect.get(), unused.pop()),
                (agent, number) -> !agent.wire()
                        .send(Wire.Request.post(
                                "/v1/memories",
                                agent.key(),
                                target.workarea(),
                                Map.of("text", sent.get(number % sent.size()))))
                        .isEmpty());
    }

    private Run batch(Scope target, List<String> items) {
        List<Wire.Request> batches = Scope.batches(Scope.submissions(items)).stream()
                .map(batch -> target.post("/v1/memories:batch", Map.of("items", batch)))
                .toList();
        List<String> answers = new ArrayList<>();
        Run run = Load.of(batches.size(), 1)
                .run(server::connect, (wire, number) -> answers.add(wire.send(batches.get(number))));
        answers.forEach(answer -> Company.requireAll(Wire.json(answer)));
        return run;
    }

    private List<String> take(int items) {
        submitted += items;
        return texts.subList(submitted - items, submitted);
    }

    private void drain() throws IOException {
        Report.figure("  then embedding drains in", scope.awaitEmbedded(server, submitted), "s");
    }

    private static Run report(String label, Run run) {
        Report.run(label, run.requireAnswers(label));
        return run;
    }
}
