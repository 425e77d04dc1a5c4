package dev.heartwood.embedding;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.lucene.util.VectorUtil;

/** A direction, in eight bits a dimension, with a weight. */
public final class Embedding {

    final float scale;
    final byte[] values;

    private Embedding(float scale, byte[] values) {
        this.scale = scale;
        this.values = values;
    }

    /** Keeps only the direction of {@code vector}, and fills it with zeros to a multiple of 64 dimensions. */
    static Embedding of(float[] vector, double weight) {
        float largest = Float.MIN_NORMAL;
        for (float value : vector) {
            largest = Math.max(largest, Math.abs(value));
        }
        byte[] values = new byte[(vector.length + Long.SIZE - 1) / Long.SIZE * Long.SIZE];
        for (int i = 0; i < vector.length; i++) {
            values[i] = (byte) Math.round(vector[i] / largest * Byte.MAX_VALUE);
        }
        return new Embedding((float) (weight / Math.sqrt(Math.max(1, VectorUtil.dotProduct(values, values)))), values);
    }

    /** A stored format: for each vector, its scale as a big-endian float and then a signed byte a dimension. */
    static byte[] encode(List<Embedding> embeddings) {
        ByteBuffer bytes = ByteBuffer.allocate(embeddings.size() * (Float.BYTES + embeddings.get(0).values.length));
        embeddings.forEach(embedding -> bytes.putFloat(embedding.scale).put(embedding.values));
        return bytes.array();
    }

    static Embedding readNext(ByteBuffer encoded, int dimensions) {
        Embedding embedding = new Embedding(encoded.getFloat(), new byte[dimensions]);
        encoded.get(embedding.values);
        return embedding;
    }

    public byte[] bytes() {
        return encode(List.of(this));
    }

    public static Embedding read(byte[] bytes) {
        return readNext(ByteBuffer.wrap(bytes), bytes.length - Float.BYTES);
    }

    /** The model could read nothing of the text, so it is like no other. */
    public boolean isBlank() {
        return VectorUtil.dotProduct(values, values) == 0;
    }

    public double similarity(Embedding other) {
        return (double) scale * other.scale * VectorUtil.dotProduct(values, other.values);
    }

    /** One bit a dimension, for 64 of them. */
    long signs(int word) {
        long signs = 0;
        for (int bit = 0; bit < Long.SIZE && word * Long.SIZE < values.length; bit++) {
            signs |= (values[word * Long.SIZE + bit] > 0 ? 1L : 0L) << bit;
        }
        return signs;
    }
}
