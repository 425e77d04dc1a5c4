package dev.heartwood.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.heartwood.benchmark.Benchmark;
import dev.heartwood.benchmark.ConsoleBenchmark;
import dev.heartwood.benchmark.ImportBenchmark;
import dev.heartwood.benchmark.ObservationBenchmark;
import dev.heartwood.benchmark.RetrievalSet;
import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import dev.heartwood.launcher.DataFolder;
import dev.heartwood.launcher.LocalServer;
import dev.heartwood.launcher.Ports;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "benchmark",
        description =
                "Load retrieval sets through HTTP, approve them through the review API, and print recall@10 and latency."
                        + " It runs a throwaway server, or with --as operator makes a tenant for each set on the local one.")
final class BenchmarkCommand implements Callable<Integer> {
    @ParentCommand
    Heartwood heartwood;

    @Parameters(paramLabel = "PATH", description = "Retrieval sets, or folders of them.")
    List<Path> paths = List.of();

    @Option(names = "--observations", description = "Time get_observation at 100 and 10,000 captures, in both stores.")
    boolean observations;

    @Option(names = "--import", description = "Time the import of 10,000 and 100,000 generated rows, in small heaps.")
    boolean imports;

    @Option(names = "--embed-all", description = "With --import, also wait for the embedding of the 100,000.")
    boolean embedAll;

    @Option(names = "--console", description = "Time the review page in headless Chromium, with 50,000 items held.")
    boolean console;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (Stream.of(!paths.isEmpty(), observations, imports, console)
                        .filter(given -> given)
                        .count()
                != 1) {
            throw new LocalFailure("Name retrieval sets, or else give one of --observations, --import and --console.");
        }
        if (heartwood.as == null && DataFolder.variable("HEARTWOOD_DB_URL").isPresent()) {
            throw new LocalFailure("A throwaway server must not claim the database in HEARTWOOD_DB_URL. Unset it.");
        }
        if (imports) {
            return reportImports();
        }
        List<RetrievalSet> sets = paths.isEmpty() ? List.of() : RetrievalSet.read(paths);
        if (heartwood.as != null) {
            report(heartwood.api(), sets);
            return 0;
        }
        DataFolder scratch = new DataFolder(Files.createTempDirectory("heartwood-benchmark"));
        LocalServer server = new LocalServer(scratch, Ports.free(), false);
        Closeable everything = () -> {
            server.close();
            FileUtils.deleteQuietly(scratch.path().toFile());
        };
        return OnSignal.closing(everything, heartwood.terminal(), 2, () -> {
            server.start(() -> heartwood.terminal().note("Starting a throwaway server ..."));
            report(Api.at(server.url()).as(scratch.keys().read().getOrDefault("HEARTWOOD_OPERATOR_KEY", "")), sets);
        });
    }

    private void report(Api operator, List<RetrievalSet> sets) throws IOException {
        if (observations) {
            reportObservations(operator);
            return;
        }
        if (console) {
            reportConsole(operator);
            return;
        }
        List<JsonNode> results = new ArrayList<>();
        for (RetrievalSet set : sets) {
            heartwood.terminal().note("Running " + set.name() + " ...");
            results.add(tree(Benchmark.run(operator, set)));
        }
        heartwood
                .terminal()
                .list(
                        results,
                        List.of(
                                "SET",
                                "MEMORIES",
                                "QUESTIONS",
                                "RECALL@10",
                                "RECALL p50/p95 ms",
                                "SUBMIT p50/p95 ms",
                                "BATCHED/s",
                                "APPROVED/s"),
                        result -> List.of(
                                result.path("set").asText(),
                                result.path("memories").asText(),
                                result.path("questions").asText(),
                                figures(result, "%.3f", "recall_at_ten"),
                                figures(result, "%.1f", "recall_p50", "recall_p95"),
                                figures(result, "%.1f", "submit_p50", "submit_p95"),
                                figures(result, "%.0f", "batched_per_second"),
                                figures(result, "%.0f", "approved_per_second")));
    }

    private void reportObservations(Api operator) throws IOException {
        Path project = Files.createTempDirectory("heartwood-benchmark");
        try {
            ProcessBuilder stdio = itself(List.of("mcp")).directory(project.toFile());
            heartwood
                    .terminal()
                    .list(
                            List.of(
                                    tree(ObservationBenchmark.onStdio(stdio)),
                                    tree(ObservationBenchmark.onServer(operator))),
                            List.of("STORE", "GET p50 ms AT 100 / 10,000", "RATIO", "SAVE p50 ms"),
                            result -> List.of(
                                    result.path("store").asText(),
                                    figures(result, "%.2f", "few_captures", "many_captures"),
                                    figures(result, "%.2f", "ratio"),
                                    figures(result, "%.2f", "save")));
        } finally {
            FileUtils.deleteQuietly(project.toFile());
        }
    }

    private void reportConsole(Api operator) throws IOException {
        Terminal terminal = heartwood.terminal();
        terminal.list(
                List.of(tree(ConsoleBenchmark.run(operator, terminal::note))),
                List.of("HELD", "FIRST VISIT ms", "COLD p50/max ms", "WARM p50/max ms", "NEXT ITEM p50/p95 ms"),
                result -> List.of(
                        result.path("held").asText(),
                        figures(result, "%.0f", "first_visit"),
                        figures(result, "%.0f", "cold_p50", "cold_max"),
                        figures(result, "%.0f", "warm_p50", "warm_max"),
                        figures(result, "%.0f", "next_item_p50", "next_item_p95")));
    }

    private int reportImports() throws IOException, InterruptedException {
        if (heartwood.as != null) {
            throw new LocalFailure("--import limits its server's heap, so it runs a throwaway one. Leave out --as.");
        }
        Terminal terminal = heartwood.terminal();
        ImportBenchmark benchmark = new ImportBenchmark(BenchmarkCommand::itself, terminal::note);
        return OnSignal.closing(benchmark, terminal, 2, () -> {
            List<JsonNode> results = benchmark.run(Ports.free(), embedAll).stream()
                    .map(BenchmarkCommand::tree)
                    .toList();
            terminal.list(
                    results,
                    List.of(
                            "ROWS",
                            "HEAP MB, CLIENT / SERVER",
                            "STORING s",
                            "STORED/s",
                            "RATIO",
                            "EMBEDDING s",
                            "EMBEDDED/s"),
                    result -> List.of(
                            result.path("rows").asText(),
                            figures(result, "%.0f", "client_heap_mb", "server_heap_mb"),
                            figures(result, "%.2f", "storing_seconds"),
                            figures(result, "%.0f", "stored_per_second"),
                            figures(result, "%.2f", "ratio"),
                            figures(result, "%.1f", "embedding_seconds"),
                            figures(result, "%.0f", "embedded_per_second")));
        });
    }

    /** This program again, as its launcher starts it. */
    private static ProcessBuilder itself(List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx" + ImportBenchmark.CLIENT_HEAP_MB + "m",
                "-Dheartwood.dist=" + System.getProperty("heartwood.dist"),
                "-cp",
                System.getProperty("java.class.path"),
                Heartwood.class.getName()));
        command.addAll(arguments);
        return new ProcessBuilder(command);
    }

    private static JsonNode tree(Record result) {
        return Api.JSON
                .copy()
                .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .valueToTree(result);
    }

    private static String figures(JsonNode result, String format, String... fields) {
        return Stream.of(fields)
                .map(result::path)
                .map(figure -> figure.isNumber() ? String.format(Locale.ROOT, format, figure.asDouble()) : "-")
                .collect(joining(" / "));
    }
}
