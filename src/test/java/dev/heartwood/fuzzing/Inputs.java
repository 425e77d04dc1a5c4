package dev.heartwood.fuzzing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.heartwood.json.Json;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import dev.heartwood.testing.Effort;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;

/** Seeded texts made of a parser's own fragments. {@code -Dheartwood.fuzz=N} makes N times as many. */
public final class Inputs {
    public static final int FACTOR = Integer.getInteger("heartwood.fuzz", 1);

    /** Each of these is slow or wrong in some routine that folds, normalises or splits text. */
    private static final List<String> AWKWARD = List.of(
            "a",
            "A",
            "4",
            " ",
            ".",
            "\n",
            "İ",
            "Σ",
            "ß",
            "\ufdfa",
            "渡",
            "ก",
            "😀",
            "\u200b",
            "\u0301\u0323".repeat(60) + "\u200b");

    private final Random random = new Random(9);
    private final List<String> fragments;

    public Inputs(Collection<String> own) {
        fragments = Stream.concat(own.stream(), AWKWARD.stream()).distinct().toList();
    }

    /** {@code own} has a {@code ¦} between each two fragments. */
    public Inputs(String own) {
        this(List.of(own.split("¦", -1)));
    }

    /** Short texts of fragments, with here and there any character at all. */
    public Stream<String> mixtures(int count) {
        return generate(
                count,
                () -> IntStream.range(0, random.nextInt(24))
                        .mapToObj(i -> random.nextInt(12) == 0
                                ? Character.toString(random.nextInt(1 << random.nextInt(7, 18)))
                                : fragments(1))
                        .collect(joining()));
    }

    /** One to four fragments, repeated for about {@code length} characters between some others. */
    public Stream<String> floods(int count, int length) {
        return generate(count, () -> {
            String unit = fragments(1 + random.nextInt(4));
            return fragments(random.nextInt(4)) + unit.repeat(length / unit.length()) + fragments(random.nextInt(3));
        });
    }

    /** Each fragment alone, repeated for up to {@code bytes} of UTF-8. */
    public Stream<String> runs(int bytes) {
        return fragments.stream().map(unit -> unit.repeat(bytes / unit.getBytes(UTF_8).length));
    }

    public <T> Stream<T> generate(int count, Supplier<T> next) {
        return Stream.generate(next).limit((long) count * FACTOR);
    }

    public <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Whether it gets as far as the scan, the index and the model. */
    public static boolean isAdmissible(String text) {
        try {
            Require.unicode("text", text);
            return true;
        } catch (Refusal refusal) {
            return false;
        }
    }

    /** Names the input that fails. Quadratic work on a mebibyte takes many minutes, and linear work a few seconds. */
    public static void check(Stream<String> inputs, ThrowingConsumer<String> property) {
        AtomicReference<String> current = new AtomicReference<>("");
        AtomicInteger tried = new AtomicInteger();
        try {
            assertTimeoutPreemptively(
                    Duration.ofMinutes(2L * FACTOR),
                    () -> inputs.forEach(input -> {
                        current.set(input);
                        tried.incrementAndGet();
                        property.accept(input);
                    }));
        } catch (Throwable failure) {
            String input = current.get();
            throw new AssertionError(
                    "Fails on " + input.length() + " characters that start "
                            + Json.text(input.substring(0, Math.min(300, input.length()))),
                    failure);
        }
        assertThat(tried).hasPositiveValue();
        Effort.report("fuzzed texts", tried);
    }

    private String fragments(int count) {
        return IntStream.range(0, count).mapToObj(i -> oneOf(fragments)).collect(joining());
    }
}
