package dev.heartwood.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** One tab of the installed Chromium, headless, driven over its DevTools protocol. */
final class Chromium implements Closeable {
    private static final int PATIENCE_SECONDS = 60;

    private final Path profile = Files.createTempDirectory("heartwood-chromium");
    private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();
    private final Process process;
    private @Nullable WebSocket tab;
    private int calls;

    Chromium(String program) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                program,
                "--headless",
                "--remote-debugging-port=0",
                "--user-data-dir=" + profile,
                "--window-size=1360,860",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-gpu",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "about:blank"));
        // Chromium's sandbox does not start for root, as in a container.
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    static String find() {
        return Optional.ofNullable(System.getenv("CHROMIUM"))
                .or(() -> Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                        .flatMap(folder -> Stream.of("chromium", "chromium-browser", "google-chrome")
                                .map(name -> Path.of(folder, name)))
                        .filter(Files::isExecutable)
                        .map(Path::toString)
                        .findFirst())
                .orElseThrow(
                        () -> new LocalFailure("Chromium was not found. Install it, or set CHROMIUM to its path."));
    }

    void visit(String url) throws IOException, InterruptedException {
        call("Page.navigate", Map.of("url", url));
        await(message -> message.path("method").asText().equals("Page.domContentEventFired"));
    }

    /** What a script comes to, once its promise is kept. */
    JsonNode evaluate(String script) throws IOException, InterruptedException {
        JsonNode answer = call("Runtime.evaluate", Map.of("expression", script, "awaitPromise", true));
        if (answer.has("exceptionDetails")) {
            throw new LocalFailure("The page failed: " + answer.at("/result/description"));
        }
        return answer.at("/result/value");
    }

    JsonNode call(String method, Map<String, ?> parameters) throws IOException, InterruptedException {
        if (tab == null) {
            tab = connect();
        }
        int id = ++calls;
        tab.sendText(Api.JSON.writeValueAsString(Map.of("id", id, "method", method, "params", parameters)), true)
                .join();
        JsonNode answer = await(message -> message.path("id").asInt() == id);
        if (answer.has("error")) {
            throw new LocalFailure("Chromium refused " + method + ": " + answer.at("/error/message"));
        }
        return answer.path("result");
    }

    private JsonNode await(Predicate<JsonNode> wanted) throws IOException, InterruptedException {
        while (true) {
            JsonNode message = Api.JSON.readTree(Optional.ofNullable(messages.poll(PATIENCE_SECONDS, TimeUnit.SECONDS))
                    .orElseThrow(() -> new LocalFailure("Chromium stopped answering, so nothing was measured.")));
            if (wanted.test(message)) {
                return message;
            }
        }
    }

    private WebSocket connect() throws IOException, InterruptedException {
        Path announced = profile.resolve("DevToolsActivePort");
        for (int second = 0; second < PATIENCE_SECONDS && !process.waitFor(1, TimeUnit.SECONDS); second++) {
            Optional<JsonNode> page = Files.exists(announced)
                    ? Files.readAllLines(announced).stream()
                            .limit(1)
                            .flatMap(port -> Api.at("http://127.0.0.1:" + port)
                                    .get("/json/list")
                                    .valueStream())
                            .filter(target -> target.path("type").asText().equals("page"))
                            .findFirst()
                    : Optional.empty();
            if (page.isPresent()) {
                return HttpClient.newHttpClient()
                        .newWebSocketBuilder()
                        .buildAsync(
                                URI.create(
                                        page.get().path("webSocketDebuggerUrl").asText()),
                                new Inbox())
                        .join();
            }
        }
        throw new LocalFailure("Chromium did not start.");
    }

    private final class Inbox implements WebSocket.Listener {
        private final StringBuilder message = new StringBuilder();

        @Override
        public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
            message.append(part);
            if (last) {
                messages.add(message.toString());
                message.setLength(0);
            }
            socket.request(1);
            return null;
        }
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
        FileUtils.deleteQuietly(profile.toFile());
    }
}
