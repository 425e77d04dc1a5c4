package dev.heartwood.search;

import dev.heartwood.embedding.Embedding;
import dev.heartwood.embedding.Probe;
import java.util.Arrays;
import java.util.List;
import org.apache.lucene.util.ArrayUtil;

/**
 * The documents whose best vector is closest to a vector. A small selection is scanned exactly. In a large one, the
 * sign bits choose a shortlist first. Either way only selected documents are looked at, so a narrow filter loses nothing.
 */
final class Nearest {
    private static final int SHORTLISTED = 800;

    private final int shortlisted;

    Nearest(boolean exact) {
        shortlisted = exact ? Integer.MAX_VALUE : SHORTLISTED;
    }

    List<Scored> search(List<Part> parts, Embedding query, double floor, int limit) {
        Probe probe = new Probe(query);
        Sieve sieve = new Sieve(shortlisted);
        int[] ends = new int[parts.size()];
        for (int p = 0; p < parts.size(); p++) {
            sift(parts.get(p), probe, sieve);
            ends[p] = sieve.size;
        }
        Top top = new Top(limit, floor);
        for (int p = 0; p < parts.size(); p++) {
            int from = p == 0 ? 0 : ends[p - 1];
            int to = sieve.compact(from, ends[p]);
            double[] similarities =
                    probe.similarities(parts.get(p).segment.vectors, Arrays.copyOfRange(sieve.vectors, from, to));
            double best = Double.NEGATIVE_INFINITY;
            for (int kept = from; kept < to; kept++) {
                best = Math.max(best, similarities[kept - from]);
                if (kept + 1 == to || sieve.indexes[kept + 1] != sieve.indexes[kept]) {
                    top.offer(parts.get(p), sieve.indexes[kept], best);
                    best = Double.NEGATIVE_INFINITY;
                }
            }
        }
        return top.bestFirst();
    }

    /** Goes through runs of neighbouring documents, because a loop over each one's few vectors defeats branch prediction. */
    private static void sift(Part part, Probe probe, Sieve sieve) {
        sieve.startPart();
        Segment segment = part.segment;
        int[] docs = part.docs;
        for (int start = 0, end = 1; start < docs.length; start = end++) {
            while (end < docs.length && docs[end] == docs[end - 1] + 1) {
                end++;
            }
            int last = segment.firstVector[docs[end - 1] + 1];
            int index = start;
            for (int vector = probe.nextWithin(sieve.cutoff, segment.vectors, segment.firstVector[docs[start]], last);
                    vector < last;
                    vector = probe.nextWithin(sieve.cutoff, segment.vectors, vector + 1, last)) {
                while (segment.firstVector[docs[start] + index - start + 1] <= vector) {
                    index++;
                }
                sieve.add(index, vector, probe.distance(segment.vectors, vector));
            }
        }
    }

    /** Finds the least distance that enough documents are within, whatever their order. A long one counts only once. */
    private static final class Sieve {
        int[] indexes = new int[256];
        int[] vectors = new int[256];
        int[] distances = new int[256];
        int size;
        int cutoff = Probe.FURTHEST;

        private final int enough;
        private final int[] histogram = new int[Probe.FURTHEST + 1];
        private int within;
        private int lastIndex;
        private int lastDistance;

        Sieve(int enough) {
            this.enough = enough;
        }

        void startPart() {
            lastIndex = -1;
        }

        void add(int index, int vector, int distance) {
            vectors = ArrayUtil.grow(vectors, size + 1);
            indexes = ArrayUtil.grow(indexes, size + 1);
            distances = ArrayUtil.grow(distances, size + 1);
            indexes[size] = index;
            vectors[size] = vector;
            distances[size++] = distance;
            if (index == lastIndex && lastDistance <= cutoff) {
                if (lastDistance <= distance) {
                    return;
                }
                histogram[lastDistance]--;
                within--;
            }
            lastIndex = index;
            lastDistance = distance;
            histogram[distance]++;
            within++;
            while (within - histogram[cutoff] >= enough) {
                within -= histogram[cutoff--];
            }
        }

        /** Moves those of a range that are within the cutoff to its start, and returns where they end. */
        int compact(int from, int to) {
            int end = from;
            for (int kept = from; kept < to; kept++) {
                indexes[end] = indexes[kept];
                vectors[end] = vectors[kept];
                end += distances[kept] <= cutoff ? 1 : 0;
            }
            return end;
        }
    }
}
