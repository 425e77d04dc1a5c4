package dev.heartwood.loadtest;

import dev.heartwood.embedding.MiniLm;
import org.apache.lucene.util.VectorUtil;

/** Heartwood's own embedding model, for the peers. */
final class PeerModel {
    static final int DIMENSIONS = 384;

    private final MiniLm model = new MiniLm();

    float[] embed(String text) {
        return VectorUtil.l2normalize(model.query(text), false);
    }
}
