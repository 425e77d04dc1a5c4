package dev.heartwood.embedding;

import java.util.List;

/**
 * Turns text into vectors, on a scale where unrelated texts have a similarity near zero.
 *
 * @param <P> as much of a text as the model takes at once
 */
interface Model<P> {
    /** Changes with anything that changes the vectors. Only vectors with the same id are ever compared. */
    String id();

    float[] query(String text);

    /** Cuts text into at least one passage, and leaves nothing out. */
    List<P> passages(String text);

    boolean isRemote();

    /** For each passage its own vector, and then one for each of its sentences if it has several. */
    List<List<float[]>> embed(List<P> passages);

    void close();
}
