package dev.heartwood.embedding;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.lucene.util.VectorUtil;

/** The built-in model: quantised all-MiniLM-L6-v2, mean-pooled. */
public final class MiniLm implements Model<MiniLm.Passage> {
    private static final int DIMENSIONS = 384;

    /** The model was trained on 128 tokens, two of which mark the ends. */
    private static final int PASSAGE_TOKENS = 126;

    private static final int SHORTEST_SENTENCE = 8;

    /** Past this, sentences are joined, so that a text of nothing but short ones cannot fill the heap with vectors. */
    private static final int MOST_SENTENCES = 16_384;

    /** To this model all texts in another script are alike. A lone letter, as in "TNF-α", is part of an English word. */
    private static final Pattern OTHER_SCRIPT = Pattern.compile("[\\p{L}&&\\P{IsLatin}][\\p{L}\\p{M}&&\\P{IsLatin}]+");

    private static final Pattern LATIN = Pattern.compile("\\p{IsLatin}");

    private final Bert bert =
            new Bert(resource("all-minilm-l6-v2-q.onnx"), resource("all-minilm-l6-v2-q-tokenizer.json"));
    private final Set<Integer> sentenceEnds =
            Stream.of(".", "?", "!", "。").map(bert.tokenizer::id).collect(toSet());

    /** A sentence with fewer than {@code shortestSentence} tokens joins its neighbour. */
    @SuppressWarnings("ArrayRecordComponent")
    record Passage(int[] tokens, int shortestSentence) {}

    @Override
    public String id() {
        return "all-minilm-l6-v2-q/1";
    }

    /**
     * A query that is longer than one passage is the sum of its passages. The vector's length is arbitrary, and zero if
     * the query has no Latin letter.
     */
    @Override
    public float[] query(String text) {
        float[] sum = new float[DIMENSIONS];
        String readable = OTHER_SCRIPT.matcher(text).replaceAll(" ");
        if (LATIN.matcher(readable).find()) {
            passages(readable)
                    .forEach(passage ->
                            VectorUtil.add(sum, bert.run(passage.tokens()).sum()));
        }
        return sum;
    }

    /** Cuts at the end of a sentence where one is near. */
    @Override
    public List<Passage> passages(String text) {
        int[] tokens = bert.tokenizer.tokenize(text);
        int shortestSentence = Math.max(SHORTEST_SENTENCE, tokens.length / MOST_SENTENCES);
        List<Passage> passages = new ArrayList<>();
        int start = 0;
        while (tokens.length - start > PASSAGE_TOKENS) {
            int end = cut(tokens, start);
            passages.add(new Passage(Arrays.copyOfRange(tokens, start, end), shortestSentence));
            start = end;
        }
        passages.add(new Passage(Arrays.copyOfRange(tokens, start, tokens.length), shortestSentence));
        return passages;
    }

    @Override
    public boolean isRemote() {
        return false;
    }

    @Override
    public List<List<float[]>> embed(List<Passage> passages) {
        return passages.stream().map(this::embed).toList();
    }

    @Override
    public void close() {
        bert.close();
    }

    /** The sentences' vectors are pooled from the same run as the passage's. */
    private List<float[]> embed(Passage passage) {
        int[] tokens = passage.tokens();
        Bert.States states = bert.run(tokens);
        List<float[]> vectors = new ArrayList<>(List.of(states.sum()));
        int start = 0;
        for (int end = passage.shortestSentence(); end <= tokens.length; end++) {
            boolean last = end == tokens.length && start > 0;
            boolean inner = sentenceEnds.contains(tokens[end - 1])
                    && Math.min(end - start, tokens.length - end) >= passage.shortestSentence();
            if (last || inner) {
                vectors.add(states.sum(start + 1, end + 1));
                start = end;
            }
        }
        return vectors;
    }

    private int cut(int[] tokens, int start) {
        for (int end = start + PASSAGE_TOKENS; end > start + PASSAGE_TOKENS / 2; end--) {
            if (sentenceEnds.contains(tokens[end - 1])) {
                return end;
            }
        }
        return start + PASSAGE_TOKENS;
    }

    static byte[] resource(String name) {
        try (InputStream stream = requireNonNull(MiniLm.class.getResourceAsStream("/" + name), name)) {
            return stream.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
