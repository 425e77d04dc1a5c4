package dev.heartwood.search;

import dev.heartwood.embedding.VectorTable;
import dev.heartwood.json.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;

/** One Lucene segment's entries and vectors, in arrays that are quick to scan. A segment never changes. */
final class Segment {
    final Entry[] entries;
    final int[] lengths;
    /** The vectors of document {@code d} are those from {@code firstVector[d]} up to {@code firstVector[d + 1]}. */
    final int[] firstVector;

    final VectorTable vectors;
    final Map<String, List<Integer>> threads = new HashMap<>();
    final Set<String> speakers = new HashSet<>();

    /** The documents of each frequent term that a selection has used. */
    final Map<Term, FixedBitSet> commonTerms = new ConcurrentHashMap<>();

    Segment(LeafReader reader, int dimensions) throws IOException {
        int size = reader.maxDoc();
        entries = new Entry[size];
        lengths = new int[size];
        firstVector = new int[size + 1];
        vectors = new VectorTable(dimensions, totalLength(DocValues.getBinary(reader, Fields.VECTORS)));
        BinaryDocValues stored = DocValues.getBinary(reader, Fields.ENTRY);
        BinaryDocValues encoded = DocValues.getBinary(reader, Fields.VECTORS);
        for (int doc = 0; doc < size; doc++) {
            if (stored.advanceExact(doc)) {
                add(doc, Json.read(BytesRef.deepCopyOf(stored.binaryValue()).bytes, Entry.class));
            }
            if (encoded.advanceExact(doc)) {
                BytesRef bytes = encoded.binaryValue();
                vectors.add(ByteBuffer.wrap(bytes.bytes, bytes.offset, bytes.length));
            }
            firstVector[doc + 1] = vectors.size();
        }
    }

    private static long totalLength(BinaryDocValues values) throws IOException {
        long length = 0;
        while (values.nextDoc() != DocIdSetIterator.NO_MORE_DOCS) {
            length += values.binaryValue().length;
        }
        return length;
    }

    private void add(int doc, Entry entry) {
        entries[doc] = entry;
        lengths[doc] = entry.length();
        entry.speaker().ifPresent(speakers::add);
        entry.thread()
                .ifPresent(thread -> threads.computeIfAbsent(thread, unused -> new ArrayList<>())
                        .add(doc));
    }
}
