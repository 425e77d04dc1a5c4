package dev.heartwood.search;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Weight;

/** A tenant's index at one moment. */
public final class Snapshot {
    private final IndexSearcher searcher;
    private final Segments segments;
    private final Words words;
    private final Nearest nearest;

    Snapshot(IndexSearcher searcher, Segments segments, Words words, Nearest nearest) {
        this.nearest = nearest;
        this.searcher = searcher;
        this.segments = segments;
        this.words = words;
    }

    public Corpus select(Selection selection) {
        try {
            Weight weight = Selector.weigh(searcher, selection.query);
            List<Part> parts = new ArrayList<>();
            for (LeafReaderContext leaf : searcher.getIndexReader().leaves()) {
                Segment segment = segments.of(leaf.reader());
                int[] docs = new Selector(searcher, leaf, segment).docs(selection.query, weight);
                if (docs.length > 0) {
                    parts.add(new Part(leaf.reader(), segment, docs));
                }
            }
            return new Corpus(parts, words, nearest);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int count(Selection selection) {
        try {
            return searcher.count(selection.query);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
