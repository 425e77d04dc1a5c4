package dev.heartwood.search;

import java.util.Comparator;

public record Scored(Candidate candidate, double score) {
    /** Ties go to the newer version. Lucene's own order depends on what else the index holds, which may be hidden. */
    public static final Comparator<Scored> BEST_FIRST = (one, other) -> one.score == other.score
            ? Long.compare(other.entry().position(), one.entry().position())
            : Double.compare(other.score, one.score);

    public Entry entry() {
        return candidate.entry();
    }
}
