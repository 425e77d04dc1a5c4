package dev.heartwood.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the programs that an administrator would. */
public final class Programs {
    private Programs() {}

    public record Ended(int status, String output) {
        public String succeeded() {
            assertThat(status).as(output).isZero();
            return output;
        }
    }

    /** A developer may lack a program, but CI must not go green without it. */
    public static void require(boolean present, String reason) {
        if (!present && "true".equals(System.getenv("CI"))) {
            throw new AssertionError(reason);
        }
        assumeTrue(present, reason);
    }

    public static boolean succeeds(List<String> wrapper, String command) {
        try {
            return attempt(
                                    Map.of(),
                                    Stream.concat(wrapper.stream(), Stream.of(command))
                                            .toArray())
                            .status()
                    == 0;
        } catch (IOException missing) {
            return false;
        }
    }

    public static String run(Object... command) throws IOException {
        return attempt(Map.of(), command).succeeded();
    }

    public static Ended attempt(Map<String, String> environment, Object... command) throws IOException {
        List<String> words = Stream.of(command).map(Object::toString).toList();
        ProcessBuilder builder = new ProcessBuilder(words).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("HEARTWOOD_") || name.startsWith("PG"));
        builder.environment().putAll(environment);
        Process process = builder.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Ended(process.onExit().join().exitValue(), output);
    }
}
