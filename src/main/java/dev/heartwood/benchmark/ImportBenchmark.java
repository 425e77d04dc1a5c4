package dev.heartwood.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Runs {@code heartwood import} against {@code heartwood serve}, each in a process with a small heap. */
public final class ImportBenchmark implements Closeable {
    public static final int CLIENT_HEAP_MB = 256;
    private static final int SERVER_HEAP_MB = 900;
    private static final int FEW = 10_000;
    private static final int MANY = 100_000;
    static final List<String> THINGS =
            List.of("refund", "invoice", "ferry ticket", "parcel", "password reset", "warranty claim", "booking");
    static final List<String> PLACES = List.of("Lisbon", "Oslo", "Nairobi", "Osaka", "Quito", "Perth");

    private final Function<List<String>, ProcessBuilder> heartwood;
    private final Consumer<String> progress;
    private final Path folder = Files.createTempDirectory("heartwood-benchmark");
    private final Deque<Process> started = new ArrayDeque<>();

    /** Storing runs from the first byte read to the answer to the seal. {@code ratio} is to the smallest import's time. */
    public record Result(
            int rows,
            int clientHeapMb,
            int serverHeapMb,
            double storingSeconds,
            double storedPerSecond,
            double ratio,
            @Nullable Double embeddingSeconds,
            @Nullable Double embeddedPerSecond) {}

    public ImportBenchmark(Function<List<String>, ProcessBuilder> heartwood, Consumer<String> progress)
            throws IOException {
        this.heartwood = heartwood;
        this.progress = progress;
    }

    public List<Result> run(int port, boolean embedAll) throws IOException, InterruptedException {
        progress.accept("Starting a throwaway server ...");
        if (start("serve", "--port=" + port).inputReader(UTF_8).readLine() == null) {
            throw new LocalFailure("The throwaway server did not start.");
        }
        // A cold server would slow the small import most, and flatter the ratio. Erasing ends its embedding.
        progress.accept("Warming it up ...");
        String warming = importRows("warming", FEW, false).path("dataset_id").asText();
        command("datasets", "erase", warming, "--yes", "--as=owner");

        progress.accept("Importing " + FEW + " rows ...");
        JsonNode few = importRows("few", FEW, true);
        progress.accept("Importing " + MANY + " rows ...");
        JsonNode many = importRows("many", MANY, embedAll);
        return List.of(result(FEW, few, few), result(MANY, many, few));
    }

    @Override
    public synchronized void close() {
        while (!started.isEmpty()) {
            Process process = started.pop();
            process.destroy();
            process.onExit().join();
        }
        FileUtils.deleteQuietly(folder.toFile());
    }

    private static Result result(int rows, JsonNode imported, JsonNode smallest) {
        double storing = imported.at("/seconds/storing").asDouble();
        JsonNode embedding = imported.at("/seconds/embedding");
        return new Result(
                rows,
                CLIENT_HEAP_MB,
                SERVER_HEAP_MB,
                storing,
                rows / storing,
                storing / smallest.at("/seconds/storing").asDouble(),
                embedding.isNumber() ? embedding.asDouble() : null,
                embedding.isNumber() ? rows / embedding.asDouble() : null);
    }

    private JsonNode importRows(String name, int rows, boolean wait) throws IOException, InterruptedException {
        JsonNode imported = command("import", generate(name, rows).toString(), "--workarea=main", "--no-wait=" + !wait);
        if (imported.at("/counts/added").asInt() != rows) {
            throw new LocalFailure("Not all " + rows + " rows were stored: " + imported.path("counts"));
        }
        return imported;
    }

    private Path generate(String name, int rows) throws IOException {
        Path file = folder.resolve(name + ".csv");
        Random random = new Random(name.hashCode());
        try (Writer csv = Files.newBufferedWriter(file)) {
            csv.write("id,text,tags,date,office\n");
            for (int row = 0; row < rows; row++) {
                String thing = THINGS.get(random.nextInt(THINGS.size()));
                String place = PLACES.get(random.nextInt(PLACES.size()));
                csv.write(row + ",\"Under rule " + name + "-" + row + ", a " + thing + " from the " + place
                        + " office is answered within " + (2 + random.nextInt(60))
                        + " days, unless the customer asks for a later date.\"," + thing + ","
                        + LocalDate.of(2020, 1, 1).plusDays(random.nextInt(2000)) + "," + place + "\n");
            }
        }
        return file;
    }

    private JsonNode command(String... arguments) throws IOException, InterruptedException {
        Process process = start(arguments);
        byte[] answer = process.getInputStream().readAllBytes();
        if (process.waitFor() != 0) {
            throw new LocalFailure("`heartwood " + arguments[0] + "` failed, so nothing was measured.");
        }
        return Api.JSON.readTree(answer);
    }

    private synchronized Process start(String... arguments) throws IOException {
        List<String> all = new ArrayList<>(List.of(arguments));
        all.addAll(List.of("--json", "--data=" + folder.resolve("data")));
        ProcessBuilder builder = heartwood.apply(all).redirectError(ProcessBuilder.Redirect.INHERIT);
        Map<String, String> environment = builder.environment();
        // No variable may aim these commands at a real server.
        environment.keySet().removeIf(name -> name.startsWith("HEARTWOOD_"));
        environment.put("HEARTWOOD_JAVA_OPTS", "-Xmx" + SERVER_HEAP_MB + "m");
        Process process = builder.start();
        started.push(process);
        return process;
    }
}
