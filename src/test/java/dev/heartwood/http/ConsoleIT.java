package dev.heartwood.http;

import dev.heartwood.testing.Node;
import dev.heartwood.testing.ServerTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each of the console's browser tests against the suite's server, or the one that heartwood.console names. */
class ConsoleIT extends ServerTest {
    static List<String> scripts() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/js/console"))) {
            return files.map(Path::toString)
                    .filter(file -> file.endsWith(System.getProperty("heartwood.console", "") + ".test.js"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("scripts")
    void worksInABrowser(String script) throws IOException, InterruptedException {
        Node.installPackages();
        Node.requireChromium();
        Node.run(
                Map.of("HEARTWOOD_URL", anonymous.url(), "HEARTWOOD_OPERATOR_KEY", operator.token()),
                "node",
                "--test",
                script);
    }
}
