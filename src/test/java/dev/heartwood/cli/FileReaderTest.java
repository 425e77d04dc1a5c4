package dev.heartwood.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.heartwood.client.LocalFailure;
import dev.heartwood.fuzzing.Inputs;
import dev.heartwood.testing.Effort;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whatever is in a file, its reader gives a result or a message for people: never another exception, a stack overflow or
 * a hang. {@code -Dheartwood.fuzz=N} tries N times as many inputs.
 */
abstract class FileReaderTest {
    private static final int INPUTS = 300 * Inputs.FACTOR;
    static final Duration PATIENCE = Duration.ofSeconds(20);

    @TempDir
    Path folder;

    void fuzz(String name, IOConsumer<Path> reader, String... samples) {
        Path file = folder.resolve(name);
        for (String sample : samples) {
            Uncheck.accept(reader, Uncheck.get(() -> Files.writeString(file, sample)));
        }
        for (int seed = 0; seed < INPUTS; seed++) {
            byte[] input = Mutations.of(List.of(samples), seed);
            try {
                assertTimeoutPreemptively(PATIENCE, () -> reader.accept(Files.write(file, input)));
            } catch (LocalFailure message) {
                assertThat(message.getMessage())
                        .as("seed %d", seed)
                        .doesNotContain("Exception")
                        .hasSizeBetween(15, 5000);
            } catch (Throwable failure) {
                throw new AssertionError("Seed " + seed + " of " + name, failure);
            }
        }
        Effort.report("fuzzed files", INPUTS);
    }
}
