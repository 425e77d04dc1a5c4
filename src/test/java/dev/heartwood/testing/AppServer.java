package dev.heartwood.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.heartwood.launcher.Ports;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** An application server in a folder of its own, on loopback, set up with the files in {@code deploy}. */
public abstract class AppServer implements Closeable {
    public static final Path WAR = TestDatabase.DIST.resolve("heartwood.war");

    static final List<String> JVM_OPTIONS = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g");

    final Path folder;
    final int port = Ports.free();
    final Map<String, String> environment = new HashMap<>();
    String contextRoot = "heartwood";
    boolean ownPool;
    String commands = "";
    Process process;

    AppServer(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
    }

    /** {@code payara} is the one that the launcher runs. The others need the enterprise profile. */
    public static AppServer named(String name, Path folder) throws IOException {
        Path jdk = Path.of(System.getProperty("java.home"));
        return switch (name) {
            case "payara" -> new PayaraMicro(folder, TestDatabase.DIST, jdk);
            case "payara-6" -> new PayaraMicro(folder, Peers.folder(name), jdk);
            case "payara-7" -> new PayaraMicro(folder, Peers.folder(name), Peers.newJdk());
            case "wildfly" -> new WildFly(folder);
            default -> throw new IllegalArgumentException("Choose payara, payara-6, payara-7 or wildfly, not " + name);
        };
    }

    public AppServer with(Map<String, String> variables) {
        environment.putAll(variables);
        return this;
    }

    public Map<String, String> settings() {
        return Map.copyOf(environment);
    }

    /** Admin commands to run before the WAR is deployed, in the server's own language. */
    public AppServer after(String script) {
        commands = script;
        return this;
    }

    /** One path segment, or none for the root. */
    public AppServer under(String root) {
        contextRoot = root;
        return this;
    }

    /** Has the server itself define the data source, with the serving login of these settings. */
    public AppServer withOwnPool(Map<String, String> settings) {
        ownPool = true;
        return with(Map.of(
                "POOL_URL", settings.get("HEARTWOOD_DB_URL"),
                "POOL_USER", settings.get("HEARTWOOD_DB_USER"),
                "POOL_PASSWORD", settings.get("HEARTWOOD_DB_PASSWORD")));
    }

    /** Returns when the deployment has succeeded or failed. */
    public abstract void start(Path war) throws IOException;

    public abstract void startEmpty() throws IOException;

    /** Puts the WAR into a server that was started empty. */
    public abstract void deploy(Path war) throws IOException;

    public abstract void undeploy() throws IOException;

    /** Where the server's own MicroProfile Health answers. */
    public abstract String healthUrl();

    public String url() {
        return "http://127.0.0.1:" + port + (contextRoot.isEmpty() ? "" : "/" + contextRoot);
    }

    public int port() {
        return port;
    }

    public Client awaitReady() throws IOException {
        awaitWhileAlive(() -> !listens() || status(url() + "/readyz") != 503);
        if (!listens() || status(url() + "/readyz") != 200) {
            throw new AssertionError("The WAR was not deployed:\n" + log());
        }
        return Client.anonymous(url());
    }

    public boolean listens() {
        try (Socket connection = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return connection.isConnected();
        } catch (IOException refused) {
            return false;
        }
    }

    public static int status(String url) {
        return Client.exchange(HttpRequest.newBuilder(URI.create(url))).statusCode();
    }

    /** The value of one series, or NaN if there is none. */
    public double metric(String series) {
        return Client.exchange(HttpRequest.newBuilder(URI.create(url() + "/metrics"))
                        .header("Authorization", "Bearer " + environment.get("HEARTWOOD_METRICS_TOKEN")))
                .body()
                .lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .findFirst()
                .orElse(Double.NaN);
    }

    public String log() throws IOException {
        return new String(Files.readAllBytes(logFile()), UTF_8);
    }

    public ProcessHandle jvm() {
        return Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .filter(candidate -> candidate.info().command().orElse("").endsWith("/java"))
                .findFirst()
                .orElseThrow();
    }

    public void kill() {
        jvm().destroyForcibly();
        process.onExit().join();
    }

    @Override
    public void close() {
        if (process != null && process.isAlive()) {
            ProcessHandle jvm = jvm();
            jvm.destroy();
            process.onExit().completeOnTimeout(process, 1, TimeUnit.MINUTES).join();
            jvm.destroyForcibly();
        }
    }

    void launch(List<String> command, String announcement) throws IOException {
        process = builder(command).redirectOutput(logFile().toFile()).start();
        awaitWhileAlive(() -> log().contains(announcement));
    }

    ProcessBuilder builder(List<String> command) {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("HEARTWOOD_"));
        builder.environment().putAll(environment);
        return builder;
    }

    void awaitWhileAlive(Callable<Boolean> condition) throws IOException {
        await().atMost(Duration.ofMinutes(8)).until(() -> !process.isAlive() || condition.call());
        if (!process.isAlive()) {
            throw new AssertionError("The server ended:\n" + log());
        }
    }

    private Path logFile() {
        return folder.resolve("server.log");
    }
}
