package dev.heartwood.embedding;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Many vectors side by side in memory, numbered from zero, for a {@link Probe} to scan. */
public final class VectorTable {
    /** The signs of the first 384 dimensions are enough to choose a shortlist, whatever the model. */
    static final int SIGN_WORDS = 6;

    final float[] scales;

    /** Four dimensions to a word, the first in the highest byte. */
    final int[] words;

    final long[] signs;

    private final int dimensions;
    private int size;

    /** Has room for stored vectors of {@code encodedBytes} in all. */
    public VectorTable(int dimensions, long encodedBytes) {
        this.dimensions = dimensions;
        int capacity = Math.toIntExact(encodedBytes / (Float.BYTES + dimensions));
        scales = new float[capacity];
        words = new int[Math.multiplyExact(capacity, dimensions / Integer.BYTES)];
        signs = new long[capacity * SIGN_WORDS];
    }

    static VectorTable of(Embedding embedding) {
        byte[] encoded = embedding.bytes();
        VectorTable table = new VectorTable(embedding.values.length, encoded.length);
        table.add(ByteBuffer.wrap(encoded));
        return table;
    }

    public void add(ByteBuffer encoded) {
        int wordCount = dimensions / Integer.BYTES;

        while (encoded.hasRemaining()) {
            Embedding embedding = Embedding.readNext(encoded, dimensions);
            scales[size] = embedding.scale;
            ByteBuffer.wrap(embedding.values).asIntBuffer().get(words, size * wordCount, wordCount);
            for (int word = 0; word < SIGN_WORDS; word++) {
                signs[size * SIGN_WORDS + word] = embedding.signs(word);
            }
            size++;
        }
    }

    /** One of the four dimensions of each of a vector's words. */
    int[] lane(int vector, int lane) {
        int[] values = new int[dimensions / Integer.BYTES];
        for (int word = 0; word < values.length; word++) {
            values[word] = (words[vector * values.length + word] << (Byte.SIZE * lane)) >> 24;
        }
        return values;
    }

    public boolean isBlank(int vector) {
        int count = dimensions / Integer.BYTES;
        return Arrays.stream(words, vector * count, (vector + 1) * count).allMatch(word -> word == 0);
    }

    public int size() {
        return size;
    }
}
