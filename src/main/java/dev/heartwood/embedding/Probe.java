package dev.heartwood.embedding;

import java.util.Arrays;

/** A vector laid out to be compared with those in a table. */
public final class Probe {
    /** The greatest {@link #distance}. */
    public static final int FURTHEST = VectorTable.SIGN_WORDS * Long.SIZE;

    private static final int FETCHED_TOGETHER = 64;
    private static final int WORDS_A_CACHE_LINE = 16;

    private final float scale;
    private final long[] signs;
    private final int[] first;
    private final int[] second;
    private final int[] third;
    private final int[] fourth;

    public Probe(Embedding embedding) {
        this(VectorTable.of(embedding), 0);
    }

    public Probe(VectorTable table, int vector) {
        scale = table.scales[vector];
        signs = Arrays.copyOfRange(table.signs, vector * VectorTable.SIGN_WORDS, (vector + 1) * VectorTable.SIGN_WORDS);
        first = table.lane(vector, 0);
        second = table.lane(vector, 1);
        third = table.lane(vector, 2);
        fourth = table.lane(vector, 3);
    }

    /**
     * The cosine, times both weights. The JIT turns this loop over whole words into SIMD instructions, which it does not
     * do for Lucene's loop over bytes unless the JVM is started with the incubating Vector API.
     */
    public double similarity(VectorTable table, int vector) {
        int[] words = table.words;
        int start = vector * first.length;
        int sum = 0;
        for (int i = 0; i < first.length; i++) {
            int word = words[start + i];
            sum += (word >> 24) * first[i]
                    + ((word << 8) >> 24) * second[i]
                    + ((word << 16) >> 24) * third[i]
                    + ((word << 24) >> 24) * fourth[i];
        }
        return (double) sum * scale * table.scales[vector];
    }

    /**
     * The {@link #similarity} to each of many scattered vectors. Most of its cost is the wait for main memory, so a loop
     * that does nothing else reads each cache line of the next few first, and the processor fetches them side by side.
     */
    public double[] similarities(VectorTable table, int[] vectors) {
        double[] similarities = new double[vectors.length];
        for (int from = 0; from < vectors.length; from += FETCHED_TOGETHER) {
            int to = Math.min(vectors.length, from + FETCHED_TOGETHER);
            for (int i = from; i < to; i++) {
                int start = vectors[i] * first.length;
                int read = table.words[start + first.length - 1];
                for (int word = 0; word < first.length; word += WORDS_A_CACHE_LINE) {
                    read += table.words[start + word];
                }
                similarities[i] = read * table.scales[vectors[i]];
            }
            for (int i = from; i < to; i++) {
                similarities[i] = similarity(table, vectors[i]);
            }
        }
        return similarities;
    }

    /** The number of dimensions whose signs differ: a quick, rough measure of the angle. */
    public int distance(VectorTable table, int vector) {
        long[] theirs = table.signs;
        int at = vector * VectorTable.SIGN_WORDS;
        return Long.bitCount(theirs[at] ^ signs[0])
                + Long.bitCount(theirs[at + 1] ^ signs[1])
                + Long.bitCount(theirs[at + 2] ^ signs[2])
                + Long.bitCount(theirs[at + 3] ^ signs[3])
                + Long.bitCount(theirs[at + 4] ^ signs[4])
                + Long.bitCount(theirs[at + 5] ^ signs[5]);
    }

    /** The first vector of a range that is at most this {@link #distance} away, or else the range's end. */
    public int nextWithin(int cutoff, VectorTable table, int from, int to) {
        for (int vector = from; vector < to; vector++) {
            if (distance(table, vector) <= cutoff) {
                return vector;
            }
        }
        return to;
    }
}
