package dev.heartwood.problem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.text.Normalizer;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequireTest {
    @Test
    void aRunOfMarksThatWouldTakeMinutesToNormaliseIsRefused() {
        assertThatThrownBy(() -> Require.text("text", "a" + "\u0301\u0316".repeat(200_000), Require.MIB))
                .hasMessageContaining("combining marks");
    }

    @Test
    void theLimitHoldsAfterNormalisingToo() {
        // NFC turns this three-byte character into two of three bytes each.
        assertThatThrownBy(() -> Require.text("text", "\u0958".repeat(300), Require.KIB))
                .hasMessageContaining("1 KiB");
    }

    @Test
    void whatIsAcceptedIsAcceptedAgainWhenItIsReadBack() {
        List<UnaryOperator<String>> checks = List.of(
                value -> Require.text("text", value, Require.KIB),
                value -> Require.label("tag", value),
                value -> Require.name("name", value));
        List<String> changed = IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
                .mapToObj(Character::toString)
                .filter(character -> !Normalizer.isNormalized(character, Normalizer.Form.NFC))
                .toList();
        int accepted = 0;
        for (UnaryOperator<String> check : checks) {
            for (String character : changed) {
                for (int count : List.of(1, 100, 200)) {
                    String value = "a" + character.repeat(count);
                    if (!(catchThrowable(() -> check.apply(value)) instanceof Refusal)) {
                        String stored = check.apply(value);
                        assertThat(check.apply(stored)).isEqualTo(stored);
                        accepted++;
                    }
                }
            }
        }
        assertThat(accepted).isGreaterThan(changed.size());
    }

    @ParameterizedTest
    @ValueSource(strings = {"owner ", " owner", "ow\u200bner", "ow\nner", ""})
    void aNameCannotPassForAnother(String name) {
        assertThatThrownBy(() -> Require.name("principal", name)).hasMessageContaining("principal");
    }
}
