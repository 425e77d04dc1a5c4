package dev.heartwood.search;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.lucene.index.Term;

/**
 * One query's BM25 over Lucene's postings. Lucene's own scorer takes its statistics from the whole index, which would
 * let hidden memories change a caller's scores, so the statistics here come from the selected documents alone.
 */
public final class Bm25 {
    private static final double K1 = 0.9;
    private static final double B = 0.4;

    /** Without it, a word would count for nothing in a text that is hundreds of times the average length. */
    private static final double LEAST_WEIGHT = 0.4;

    /** A name that more memories than this have, such as "Node.js", is a topic and singles none of them out. */
    private static final double FEW = 3;

    private final List<Part> parts;
    /** A document's slot is its part's offset plus its index there. */
    private final IdentityHashMap<Part, Integer> offsets = new IdentityHashMap<>();

    private final int size;
    private final Word[] words;
    private final double totalRarity;

    Bm25(List<Part> parts, List<String> query) {
        this.parts = parts;
        int slots = 0;
        long totalLength = 0;
        for (Part part : parts) {
            offsets.put(part, slots);
            slots += part.docs.length;
            for (int doc : part.docs) {
                totalLength += part.segment.lengths[doc];
            }
        }
        size = slots;
        double averageLength = (double) totalLength / Math.max(1, size);
        words = query.stream()
                .distinct()
                .sorted()
                .map(text -> new Word(text, averageLength))
                .toArray(Word[]::new);
        totalRarity = Arrays.stream(words).mapToDouble(word -> word.rarity).sum();
    }

    /** Of those with any of the query's words. */
    public List<Scored> best(int limit) {
        float[] scores = new float[size];
        for (Word word : words) {
            for (int i = 0; i < word.count; i++) {
                scores[word.slots[i]] += (float) (word.rarity * word.weights[i]);
            }
        }
        Top top = new Top(limit, Double.MIN_VALUE);
        for (Word word : words) {
            int i = 0;
            int offset = 0;
            for (Part part : parts) {
                for (; i < word.count && word.slots[i] < offset + part.docs.length; i++) {
                    top.offer(part, word.slots[i] - offset, scores[word.slots[i]]);
                    // The document's other words must not offer it again.
                    scores[word.slots[i]] = 0;
                }
                offset += part.docs.length;
            }
        }
        return top.bestFirst();
    }

    /** No score reaches it. */
    public double ceiling() {
        return totalRarity;
    }

    /** What each of the query's words adds to the candidate's score. */
    public double[] byWord(Candidate candidate) {
        int slot = requireNonNull(offsets.get(candidate.part)) + candidate.index;
        double[] scores = new double[words.length];
        for (int w = 0; w < words.length; w++) {
            int found = Arrays.binarySearch(words[w].slots, 0, words[w].count, slot);
            scores[w] = found < 0 ? 0 : words[w].rarity * words[w].weights[found];
        }
        return scores;
    }

    /** The share of the query, by rarity, that these scores {@link #byWord} cover, however long their text is. */
    public double coverage(double[] byWord) {
        double covered = 0;
        for (int w = 0; w < words.length; w++) {
            covered += byWord[w] > 0 ? words[w].rarity / totalRarity : 0;
        }
        return covered;
    }

    /** How many of the query's identifiers these scores {@link #byWord} cover. A common one counts for less. */
    public double identifiers(double[] byWord) {
        double covered = 0;
        for (int w = 0; w < words.length; w++) {
            covered += byWord[w] > 0 && words[w].isIdentifier ? Math.min(1, FEW / words[w].count) : 0;
        }
        return covered;
    }

    /** One word's documents, in the order of their slots. */
    private final class Word {
        final boolean isIdentifier;
        final double rarity;
        int[] slots = new int[64];
        float[] weights = new float[64];
        int count;

        Word(String text, double averageLength) {
            isIdentifier = Identifiers.isOne(text);
            Term term = new Term(Fields.TEXT, text);
            for (Part part : parts) {
                int offset = requireNonNull(offsets.get(part));
                part.occurrences(term, (index, frequency) -> {
                    double length = part.segment.lengths[part.docs[index]] / averageLength;
                    add(offset + index, Math.max(LEAST_WEIGHT, frequency / (frequency + K1 * (1 - B + B * length))));
                    return true;
                });
            }
            // In a handful of memories, a word that none has would otherwise outweigh all that they do have.
            rarity = Math.log((size + 1) / (Math.max(1, count) + 0.5));
        }

        private void add(int slot, double weight) {
            if (count == slots.length) {
                slots = Arrays.copyOf(slots, count * 2);
                weights = Arrays.copyOf(weights, count * 2);
            }
            slots[count] = slot;
            weights[count++] = (float) weight;
        }
    }
}
