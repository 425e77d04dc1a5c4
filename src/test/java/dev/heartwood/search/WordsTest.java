package dev.heartwood.search;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WordsTest {
    private final Words words = new Words();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ERR_4012",
                "INC-204",
                "getUser",
                "NullPointerException",
                "srv/app/config",
                "app.yaml",
                "josé+ferry@example.org",
                "10.0.0.1",
                "48213"
            })
    void anIdentifierIsOneTermWhateverSurroundsIt(String identifier) {
        assertThat(Identifiers.in(identifier)).hasSize(1);
        assertThat(words.of("See (%s).".formatted(identifier))).containsAll(Identifiers.in(identifier));
        assertThat(words.of("错误%s的原因".formatted(identifier))).containsAll(Identifiers.in(identifier));
    }

    @Test
    void proseHasNoIdentifiers() {
        assertThat(Identifiers.in(
                        "A well-known U.S. iPhone and/or YouTube fan, e.g. in the 1990s, paid 3.50 on 2026-05-08..."))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    users.getUserById(7) | getUserById
                    ERR_4012             | 4012
                    İstanbul'da          | istanbul
                    l’hôtel              | hotel
                    IRMAK                | ırmak
                    الميناء              | ميناء
                    """)
    void aWordIsFoundInsideItsLongerForm(String text, String query) {
        assertThat(words.of(query)).isNotEmpty().isSubsetOf(words.of(text));
    }

    @Test
    void contractionsLeaveNoStrayLetters() {
        assertThat(words.of("I'd say we’ve Ann's vitamin D")).containsExactly("sai", "ann", "vitamin", "d");
    }
}
