package dev.heartwood.search;

import java.util.List;
import java.util.PriorityQueue;

/** Keeps the best few of many scores. */
final class Top {
    private final int size;
    private final PriorityQueue<Scored> kept = new PriorityQueue<>(Scored.BEST_FIRST.reversed());
    private double threshold;

    /** Scores below {@code floor} are never kept. */
    Top(int size, double floor) {
        this.size = size;
        this.threshold = floor;
    }

    void offer(Part part, int index, double score) {
        if (score >= threshold) {
            kept.add(new Scored(new Candidate(part, index), score));
            if (kept.size() > size) {
                kept.remove();
                threshold = kept.element().score();
            }
        }
    }

    List<Scored> bestFirst() {
        return kept.stream().sorted(Scored.BEST_FIRST).toList();
    }
}
