package dev.heartwood.loadtest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TextsTest {
    private final Texts texts = new Texts(
            Stream.of("Ferries leave hourly. Is the cafe open?", "Dogs ride free!\nBikes cost extra."),
            Stream.of("When do ferries leave?", " ", "When do ferries leave?"));

    @Test
    void memoriesAreDistinctAndHaveOneToThreeSentences() {
        assertThat(texts.memories(60))
                .hasSize(60)
                .doesNotHaveDuplicates()
                .allMatch(memory -> memory.matches("([^.?!]+[.?!]){1,3}"));
    }

    @Test
    void aSmallerScopeIsTheStartOfALargerOne() {
        assertThat(texts.memories(60).subList(0, 20)).isEqualTo(texts.memories(20));
    }

    @Test
    void tooFewSentencesAreRefused() {
        assertThatThrownBy(() -> texts.memories(4 + 16 + 64 + 1)).hasMessageContaining("too few sentences");
    }

    @Test
    void blankAndRepeatedQuestionsAreNotAsked() {
        assertThat(texts.queries).containsExactly("When do ferries leave?");
    }
}
