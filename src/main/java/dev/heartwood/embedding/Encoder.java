package dev.heartwood.embedding;

import java.util.List;

/** An operator's own model, which gives one vector for each text. */
interface Encoder {
    String name();

    boolean isRemote();

    /** A text that the model cannot take gets a vector of no length. */
    List<float[]> encode(List<String> texts);

    default void close() {}
}
