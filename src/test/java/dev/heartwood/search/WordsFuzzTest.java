package dev.heartwood.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.fuzzing.Inputs;
import dev.heartwood.problem.Require;
import java.util.stream.Stream;
import org.apache.lucene.index.IndexWriter;
import org.junit.jupiter.api.Test;

class WordsFuzzTest {
    private final Inputs inputs = new Inputs("a/¦_¦aB¦\\¦@¦-¦'s¦’¦a'¦1.¦app.¦:¦ERR_4012¦getUser¦=¦ال¦é");
    private final Words words = new Words();

    @Test
    void anyTextGivesTermsThatLuceneTakes() {
        Inputs.check(
                Stream.of(inputs.mixtures(5000), inputs.floods(100, 250), inputs.floods(30, 16_384))
                        .flatMap(some -> some)
                        .filter(Inputs::isAdmissible),
                text -> {
                    assertThat(words.of(text))
                            .allMatch(word -> word.getBytes(UTF_8).length <= IndexWriter.MAX_TERM_LENGTH);
                    assertThat(Identifiers.in(text)).allMatch(Identifiers::isOne);
                    assertThat(Names.fold(text)).doesNotContain("  ", "\n");
                });
    }

    @Test
    void theLargestTextsAreSplitInLinearTime() {
        Inputs.check(new Inputs("a/¦a'").runs(Require.MIB), text -> {
            assertThat(words.of(text).size()).isLessThanOrEqualTo(text.length());
            assertThat(Names.fold(text).length()).isLessThanOrEqualTo(2 * text.length());
        });
    }
}
