package dev.heartwood.loadtest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heartwood.benchmark.RetrievalSet;
import dev.heartwood.client.LocalFailure;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** A run's folder, its texts, and all that it has started, which is stopped however the run ends. */
final class Workbench implements Closeable {
    final Inputs inputs;
    final List<RetrievalSet> sets;
    final Texts texts;
    /** Outlives the run if it was named with {@code --work}. */
    final Path kept;

    final Path scratch;

    private final Deque<Closeable> started = new ArrayDeque<>();

    Workbench(Inputs inputs) throws IOException {
        this.inputs = inputs;
        sets = RetrievalSet.read(inputs.paths);
        texts = Texts.of(sets);
        Path temporary = Files.createTempDirectory("heartwood-benchmark");
        scratch = temporary;
        started.push(() -> FileUtils.deleteQuietly(temporary.toFile()));
        // What was loaded from other sets must not be taken for these.
        kept = inputs.work == null
                ? scratch
                : Files.createDirectories(
                        inputs.work.toAbsolutePath().normalize().resolve(texts.fingerprint()));
        Files.setPosixFilePermissions(kept, PosixFilePermissions.fromString("rwx------"));
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    synchronized <T extends Closeable> T own(T resource) {
        started.push(resource);
        return resource;
    }

    /** No variable may aim a child at a real server or database. */
    static ProcessBuilder child(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(name -> name.matches("(HEARTWOOD_|PG|OPENAI_|MEM0_).*"));
        return builder;
    }

    /** Runs a program to its end, and returns what it printed. */
    static String output(ProcessBuilder builder) throws IOException {
        Process process = builder.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new LocalFailure(String.join(" ", builder.command()) + " failed:\n" + output);
        }
        return output;
    }

    static void stop(Process process) {
        process.destroy();
        process.onExit().join();
    }

    static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    static Path source(String name) {
        return Path.of(System.getProperty("heartwood.benchmark"), name);
    }

    static Path dist() {
        return Path.of(System.getProperty("heartwood.dist"));
    }

    @Override
    public synchronized void close() {
        while (!started.isEmpty()) {
            try {
                started.pop().close();
            } catch (IOException | RuntimeException e) {
                Report.progress("Something did not stop: " + e);
            }
        }
    }
}
