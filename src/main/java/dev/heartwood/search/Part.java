package dev.heartwood.search;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.DocIdSetIterator;

/** The documents of one segment that a selection matched, in ascending order. */
final class Part {
    final Segment segment;
    final int[] docs;
    private final LeafReader reader;

    /** Told of a document by its index in {@link #docs}. Returns whether to go on. */
    interface Occurrence {
        boolean accept(int index, int frequency);
    }

    Part(LeafReader reader, Segment segment, int[] docs) {
        this.reader = reader;
        this.segment = segment;
        this.docs = docs;
    }

    Entry entry(int index) {
        return segment.entries[docs[index]];
    }

    /** Visits the selected documents that have the term, and returns false if {@code visitor} stopped it. */
    boolean occurrences(Term term, Occurrence visitor) {
        try {
            PostingsEnum postings = reader.postings(term, PostingsEnum.FREQS);
            int index = 0;
            // The two lists leap over each other, so a narrow selection does not pay for a common word.
            while (postings != null && index < docs.length) {
                int doc = postings.docID() < docs[index] ? postings.advance(docs[index]) : postings.docID();
                if (doc == DocIdSetIterator.NO_MORE_DOCS) {
                    break;
                }
                // Documents differ by at least one, which bounds its place from both sides. Without gaps, exactly.
                int last = Math.min(docs.length - 1, index + (doc - docs[index]));
                int first = Math.max(index, Math.min(last, last - (docs[last] - doc)));
                int found = Arrays.binarySearch(docs, first, last + 1, doc);
                if (found >= 0 && !visitor.accept(found, postings.freq())) {
                    return false;
                }
                index = found >= 0 ? found + 1 : -found - 1;
            }
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
