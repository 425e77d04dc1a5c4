package dev.heartwood.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.heartwood.fuzzing.Inputs;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import dev.heartwood.recall.RecallRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A {@link Refusal} is the only way in which reading may fail. */
class UntrustedFuzzTest {
    private static final String SYNTAX =
            "{¦}¦[¦]¦{\"a\":¦\"a\":¦,¦\"¦\"x\"¦\\¦\\u¦\\ud800¦\\u0000¦null¦true¦0¦-¦1e¦999999999¦1e2147483648¦NaN¦\ufeff¦\0";

    private static final List<String> VALUES = List.of(
            "null",
            "true",
            "0",
            "-1",
            "2147483648",
            "1.5",
            "1e999999999",
            "\"\"",
            "\"x\"",
            "\"\\ud800\"",
            "\"2027-01-31\"",
            "[]",
            "[null]",
            "[\"x\"]",
            "[[]]",
            "{}",
            "{\"a\":1e-999999999}");

    @Test
    void anyBodyIsAnObjectOrIsRefused() {
        Inputs inputs = new Inputs(SYNTAX);
        Stream<String> values = Stream.of(inputs.mixtures(5000), inputs.floods(100, 8192), inputs.runs(Require.MIB))
                .flatMap(some -> some);

        Inputs.check(values, value -> {
            allowingRefusal(() -> parse(value));
            allowingRefusal(() -> parse("{\"a\":" + value + "}"));
            assertThat(Untrusted.unwrap(TextNode.valueOf(value))).isNotNull();
        });
    }

    @Test
    void anyFieldIsBoundOrIsRefusedByName() {
        Inputs inputs = new Inputs(SYNTAX);
        List<String> fields = List.of(
                "k",
                "kinds",
                "tags",
                "metadata",
                "terms",
                "expand_terms",
                "since",
                "max_tokens",
                "include_own_held",
                "",
                "x".repeat(300));

        Inputs.check(
                inputs.generate(
                        1000,
                        () -> "{\"query\":\"q\",\"%s\":%s}".formatted(inputs.oneOf(fields), inputs.oneOf(VALUES))),
                body -> {
                    try {
                        assertThat(Untrusted.bind(parse(body), RecallRequest.class)
                                        .query())
                                .isEqualTo("q");
                    } catch (Refusal refusal) {
                        assertThat(refusal.problem().field()).isPresent();
                    }
                });
    }

    @Test
    void anyParameterIsRefusedOrCanBeWrittenAndReadBack() {
        Inputs inputs = new Inputs(
                "2027-01-31¦0000-01-01¦9999-12-31¦+999999999-12-31¦T¦t¦Z¦23:59:60¦24:00:00¦09:00:00¦.1234567¦+18:00¦-18:00¦:¦-¦1e9¦true¦[¦123e4567-e89b-12d3-a456-¦426614174000");
        List<String> dates =
                List.of("2027-01-31", "0000-12-31", "0001-01-01", "9999-12-31", "2027-02-30", "-999999999-01-01");
        List<String> times = List.of("", "T23:59:60", " 24:00:00", "t00:00:00.9999999", "T09:00");
        List<String> offsets = List.of("", "Z", "z", "+18:00", "-18:00", " 02:00", "+99:00");
        Stream<String> texts = Stream.of(
                        inputs.mixtures(2000),
                        inputs.runs(8192),
                        inputs.generate(500, () -> inputs.oneOf(dates) + inputs.oneOf(times) + inputs.oneOf(offsets)))
                .flatMap(some -> some);

        Inputs.check(texts, text -> {
            for (Class<?> type : List.of(Instant.class, UUID.class, Integer.class, Boolean.class)) {
                allowingRefusal(() -> {
                    Object value = Untrusted.parameter("p", text, type);
                    assertThat(Json.read(Json.bytes(value), type)).isEqualTo(value);
                });
            }
        });
    }

    private static ObjectNode parse(String body) {
        try {
            return Untrusted.parse(new ByteArrayInputStream(body.getBytes(UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void allowingRefusal(Runnable read) {
        try {
            read.run();
        } catch (Refusal refusal) {
            assertThat(refusal.problem().status()).isEqualTo(400);
        }
    }
}
