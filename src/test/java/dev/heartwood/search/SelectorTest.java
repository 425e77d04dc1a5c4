package dev.heartwood.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.access.Grant;
import dev.heartwood.access.Reach;
import dev.heartwood.access.Role;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.memory.SimulationId;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.junit.jupiter.api.Test;

class SelectorTest {
    private static final int DOCUMENTS = 5000;

    /** Tag {@code n} is on one document in 2 to the power of n. */
    private static final int TAGS = 10;

    @Property(seed = "8", tries = 5)
    void wideAndNarrowSelectionsMatchWhatLuceneFinds(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        try (IndexWriter writer = new IndexWriter(new ByteBuffersDirectory(), new IndexWriterConfig())) {
            for (int doc = 0; doc < DOCUMENTS; doc++) {
                Document document = new Document();
                IntStream.range(0, TAGS)
                        .filter(tag -> random.nextInt(1 << tag) == 0)
                        .forEach(tag -> document.add(new StringField(Fields.TAG, "t" + tag, Field.Store.NO)));
                document.add(new LongPoint(Fields.OCCURRED_AT, random.nextInt(100) * 1_000_000L));
                writer.addDocument(document);
            }
            writer.deleteDocuments(Selection.tagged("t4").query);
            try (DirectoryReader reader = DirectoryReader.open(writer)) {
                IndexSearcher searcher = new IndexSearcher(reader);
                LeafReaderContext leaf = reader.leaves().get(0);
                Selector selector = new Selector(searcher, leaf, new Segment(leaf.reader(), Long.SIZE));
                for (int i = 0; i < 100; i++) {
                    Selection selection = selection(random, 3);

                    assertThat(selector.docs(selection.query, Selector.weigh(searcher, selection.query)))
                            .isEqualTo(Stream.of(searcher.search(selection.query, DOCUMENTS).scoreDocs)
                                    .mapToInt(hit -> hit.doc)
                                    .sorted()
                                    .toArray());
                }
            }
        }
    }

    @Test
    void aCallerMayHaveThousandsOfGrantsAndSimulations() throws IOException {
        List<Grant> grants = IntStream.range(0, 5000)
                .mapToObj(i -> new Grant(Role.READER, new WorkareaId(new UUID(0, i)), List.of()))
                .toList();
        List<SimulationId> simulations = IntStream.range(0, 5000)
                .mapToObj(i -> new SimulationId(new UUID(1, i)))
                .toList();
        try (IndexWriter writer = new IndexWriter(new ByteBuffersDirectory(), new IndexWriterConfig())) {
            writer.addDocument(Stream.of(
                            Fields.term(Fields.WITHIN, grants.get(4000).workareaId()),
                            Fields.heldBy("ana", Optional.of(simulations.get(4000))))
                    .map(term -> new StringField(term.field(), term.bytes(), Field.Store.NO))
                    .toList());
            try (DirectoryReader reader = DirectoryReader.open(writer)) {
                Selection own =
                        Selection.heldFrom("ana", simulations).and(Selection.within(new Reach(grants, List.of())));

                assertThat(new IndexSearcher(reader).count(own.query)).isOne();
            }
        }
    }

    private static Selection selection(Random random, int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 8)) {
            case 0, 1 -> Selection.tagged("t" + random.nextInt(TAGS + 1) / (1 + random.nextInt(3)));
            case 2 -> Selection.since(Instant.ofEpochSecond(random.nextInt(110)));
            case 3, 4 -> selection(random, depth - 1).and(selection(random, depth - 1));
            case 5, 6 -> selection(random, depth - 1).or(selection(random, depth - 1));
            default -> selection(random, depth - 1).without(selection(random, depth - 1));
        };
    }
}
