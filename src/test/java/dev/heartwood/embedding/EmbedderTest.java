package dev.heartwood.embedding;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.apache.lucene.util.VectorUtil;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;

class EmbedderTest {
    private static final MiniLm MODEL = new MiniLm();
    private static final Embedder EMBEDDER = new Embedder(MODEL);

    @Test
    void wordsSplitIntoTheLongestKnownPieces() {
        WordPiece tokenizer = new WordPiece(
                Map.of("[UNK]", 0, "un", 1, "##aff", 2, "##able", 3, "##a", 4, ",", 5, "cafe", 6, "渡", 7));

        assertThat(tokenizer.tokenize("Unaffable,\u00a0CAF\u200bÉ unx 渡渡")).containsExactly(1, 2, 3, 5, 6, 0, 7, 7);
    }

    @Property(seed = "3", tries = 30)
    void passagesHoldEveryTokenAndFitTheModel(@ForAll @Size(max = 600) List<Boolean> sentenceEnds) {
        List<MiniLm.Passage> passages = MODEL.passages(
                sentenceEnds.stream().map(end -> end ? "." : "ferry").collect(joining(" ")));

        assertThat(passages).isNotEmpty().allMatch(passage -> passage.tokens().length <= 126);
        assertThat(passages.stream()
                        .mapToInt(passage -> passage.tokens().length)
                        .sum())
                .isEqualTo(sentenceEnds.size());
    }

    @Test
    void aParaphraseIsNearerThanAnotherTopic() {
        Embedding question = EMBEDDER.query("Can I get my money back?");

        assertThat(similarity(question, EMBEDDER.query("Refunds are accepted for 30 days.")))
                .isGreaterThan(0.3 + similarity(question, EMBEDDER.query("Owls hunt at night.")));
    }

    @Property(seed = "4", tries = 50)
    void eightBitsAndStorageKeepTheCosine(@ForAll long seed) {
        Random random = new Random(seed);
        float[] one = new float[300];
        float[] other = new float[300];
        for (int i = 0; i < one.length; i++) {
            one[i] = (float) random.nextGaussian();
            other[i] = one[i] + (float) random.nextGaussian();
        }

        assertThat(similarity(Embedding.of(one, 1), Embedding.of(other, 1)) - VectorUtil.cosine(one, other))
                .isBetween(-0.005, 0.005);
    }

    private static double similarity(Embedding query, Embedding stored) {
        byte[] encoded = Embedding.encode(List.of(query, stored));
        VectorTable table = new VectorTable(query.values.length, encoded.length);
        table.add(ByteBuffer.wrap(encoded));
        double similarity = query.similarity(stored);
        assertThat(new Probe(query).similarity(table, 1)).isCloseTo(similarity, Offset.offset(1e-12));
        assertThat(new Probe(table, 1).similarity(table, 0)).isCloseTo(similarity, Offset.offset(1e-12));
        return similarity;
    }
}
