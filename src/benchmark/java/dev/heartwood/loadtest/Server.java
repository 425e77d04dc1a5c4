package dev.heartwood.loadtest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import dev.heartwood.launcher.EnvFile;
import dev.heartwood.launcher.Ports;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code heartwood serve} on one data folder, as a child process that can be started again with other settings. */
final class Server implements Closeable {
    private static final Pattern HEAP_TOTAL = Pattern.compile("Total\\s+\\d+\\s+(\\d+)");

    final int port = Ports.free();
    final Path folder;
    final int heapMb;

    private final String options;
    private @Nullable Process launcher;

    Server(Workbench bench, Path folder, int heapMb) throws IOException {
        this.folder = folder;
        this.heapMb = heapMb;
        options = "-Xmx" + heapMb + "m " + bench.inputs.serverOptions;
    }

    static Map<String, String> embeddingAt(EmbeddingEndpoint endpoint) {
        return Map.of("HEARTWOOD_EMBEDDING_URL", endpoint.url(), "HEARTWOOD_EMBEDDING_MODEL", "benchmark");
    }

    /** Stops it if it runs. Returns the seconds from the launch until it is ready. */
    double start(Map<String, String> settings) throws IOException {
        close();
        Report.progress("Starting Heartwood");
        ProcessBuilder builder = Workbench.child(List.of(
                        Workbench.jdkTool("java"),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Dheartwood.dist=" + Workbench.dist(),
                        "-cp",
                        Workbench.dist().resolve("cli") + "/*",
                        "dev.heartwood.cli.Heartwood",
                        "serve",
                        "--json",
                        "--port=" + port,
                        "--data=" + folder))
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().putAll(settings);
        builder.environment().put("HEARTWOOD_JAVA_OPTS", options);
        long start = System.nanoTime();
        launcher = builder.start();
        if (launcher.inputReader(UTF_8).readLine() == null) {
            throw new LocalFailure("Heartwood did not start.");
        }
        return Load.secondsSince(start);
    }

    boolean isRunning() {
        return launcher != null && launcher.isAlive();
    }

    Wire connect() {
        return new Wire(port);
    }

    Api operator() throws IOException {
        return Api.at("http://127.0.0.1:" + port).as(operatorKey());
    }

    String operatorKey() throws IOException {
        return variable("keys.env", "HEARTWOOD_OPERATOR_KEY");
    }

    Database database() throws IOException {
        return new Database(
                Integer.parseInt(Files.readAllLines(folder.resolve("postgres/postmaster.pid"))
                        .get(3)),
                "heartwood",
                variable("secrets.env", "HEARTWOOD_DB_SUPERUSER_PASSWORD"));
    }

    /** What is left after a full collection. */
    double liveHeapMb() throws IOException {
        String pid = Files.readString(folder.resolve("server.pid"));
        Matcher total = HEAP_TOTAL.matcher(
                Workbench.output(Workbench.child(List.of(Workbench.jdkTool("jcmd"), pid, "GC.class_histogram"))));
        if (!total.find()) {
            throw new LocalFailure("jcmd did not report the heap.");
        }
        return Double.parseDouble(total.group(1)) / (1 << 20);
    }

    private String variable(String file, String name) throws IOException {
        return requireNonNull(new EnvFile(folder.resolve(file)).read().get(name), name);
    }

    @Override
    public void close() {
        if (launcher != null) {
            Workbench.stop(launcher);
        }
    }
}
