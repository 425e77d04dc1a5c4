package dev.heartwood.search;

import dev.heartwood.embedding.Probe;
import org.jspecify.annotations.Nullable;

/** A member of a {@link Corpus}, with the place where its words and vectors are. */
public final class Candidate {
    final Part part;
    final int index;
    private final Entry entry;

    Candidate(Part part, int index) {
        this.part = part;
        this.index = index;
        this.entry = part.entry(index);
    }

    public Entry entry() {
        return entry;
    }

    /** A text that the model could make nothing of is not. */
    public boolean isEmbedded() {
        return firstVector() < endOfVectors() && !part.segment.vectors.isBlank(firstVector());
    }

    /** That of its best vector, and never less than zero. */
    public double similarity(Probe query) {
        double best = 0;
        for (int vector = firstVector(); vector < endOfVectors(); vector++) {
            best = Math.max(best, query.similarity(part.segment.vectors, vector));
        }
        return best;
    }

    /** Its first passage. It must be embedded. */
    public Probe opening() {
        return new Probe(part.segment.vectors, firstVector());
    }

    /** That of its first passage alone. It must be embedded. */
    public double openingSimilarity(Probe other) {
        return other.similarity(part.segment.vectors, firstVector());
    }

    private int firstVector() {
        return part.segment.firstVector[part.docs[index]];
    }

    private int endOfVectors() {
        return part.segment.firstVector[part.docs[index] + 1];
    }

    @Override
    public int hashCode() {
        return entry.hashCode();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Candidate candidate && candidate.entry.equals(entry);
    }
}
