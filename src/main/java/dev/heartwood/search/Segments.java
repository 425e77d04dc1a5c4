package dev.heartwood.search;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReader;

/** Keeps each segment's arrays for as long as Lucene keeps the segment. */
final class Segments {
    private final Map<IndexReader.CacheKey, Segment> loaded = new ConcurrentHashMap<>();

    private final int dimensions;

    Segments(int dimensions) {
        this.dimensions = dimensions;
    }

    Segment of(LeafReader reader) {
        IndexReader.CacheHelper core = reader.getCoreCacheHelper();
        return loaded.computeIfAbsent(core.getKey(), key -> {
            try {
                Segment segment = new Segment(reader, dimensions);
                core.addClosedListener(loaded::remove);
                return segment;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
