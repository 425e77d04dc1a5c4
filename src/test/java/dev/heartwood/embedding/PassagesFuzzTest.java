package dev.heartwood.embedding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.fuzzing.Inputs;
import dev.heartwood.problem.Require;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PassagesFuzzTest {
    private static final MiniLm MODEL = new MiniLm();

    private final Inputs inputs = new Inputs("Ferry¦. ¦a.¦?¦)¦\"¦。¦\r¦Mr. ¦##¦[CLS]¦[SEP]¦unaffable¦\ufffd¦한");

    @Test
    void anyTextIsCutIntoPassagesThatAreAllOfItAndFitAnyModel() {
        Inputs.check(texts(), text -> {
            List<String> passages = Sentences.passages(text).stream()
                    .map(sentences -> String.join("", sentences))
                    .toList();

            assertThat(String.join("", passages).equals(text)).isTrue();
            assertThat(passages)
                    .allMatch(passage -> passage.length() <= Sentences.PASSAGE
                            && UTF_8.newEncoder().canEncode(passage));
        });
    }

    @Test
    void anyTextIsCutIntoTokensThatFitTheBuiltInModel() {
        Inputs.check(
                texts(),
                text -> assertThat(MODEL.passages(text))
                        .isNotEmpty()
                        .allMatch(passage -> passage.tokens().length <= 126));
    }

    @Test
    void theModelGivesEachPassageFiniteVectors() {
        Inputs.check(Stream.concat(inputs.mixtures(40), inputs.floods(5, 300)).filter(Inputs::isAdmissible), text -> {
            List<MiniLm.Passage> passages = MODEL.passages(text);

            assertThat(MODEL.embed(passages))
                    .hasSameSizeAs(passages)
                    .allSatisfy(vectors -> assertThat(vectors).isNotEmpty().allMatch(PassagesFuzzTest::isFinite));
            assertThat(isFinite(MODEL.query(text))).isTrue();
        });
    }

    private Stream<String> texts() {
        return Stream.of(
                        inputs.mixtures(2000),
                        new Inputs(List.of(". ", "🚢".repeat(150), "x".repeat(301))).mixtures(200),
                        inputs.floods(60, 4096),
                        inputs.floods(2, Require.MIB),
                        new Inputs(". ¦a.").runs(Require.MIB))
                .flatMap(some -> some)
                .filter(Inputs::isAdmissible);
    }

    private static boolean isFinite(float[] vector) {
        return IntStream.range(0, vector.length).allMatch(i -> Float.isFinite(vector[i]));
    }
}
