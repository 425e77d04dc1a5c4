package dev.heartwood.search;

import java.io.IOException;
import java.util.Arrays;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.ScorerSupplier;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.FixedBitSet;

/** Finds the live documents of one segment that a selection's query matches. */
final class Selector {
    /** From one match in this many documents, whole words of bits are quicker than stepping through postings. */
    private static final int DENSE = 64;

    private final IndexSearcher searcher;
    private final LeafReaderContext leaf;
    private final Segment segment;
    private final int size;

    Selector(IndexSearcher searcher, LeafReaderContext leaf, Segment segment) {
        this.searcher = searcher;
        this.leaf = leaf;
        this.segment = segment;
        this.size = leaf.reader().maxDoc();
    }

    static Weight weigh(IndexSearcher searcher, Query query) throws IOException {
        return searcher.createWeight(searcher.rewrite(query), ScoreMode.COMPLETE_NO_SCORES, 1);
    }

    /** In ascending order. {@code weight} is that of {@code query}. */
    int[] docs(Query query, Weight weight) throws IOException {
        ScorerSupplier scorers = weight.scorerSupplier(leaf);
        if (scorers == null) {
            return new int[0];
        }
        return scorers.cost() > Math.max(1024, size / DENSE)
                ? live(bits(query))
                : live(scorers.get(Long.MAX_VALUE).iterator());
    }

    /** The result may be shared, and must not be changed. */
    private FixedBitSet bits(Query query) throws IOException {
        if (query instanceof BooleanQuery combined) {
            return combine(combined);
        }
        if (query instanceof TermQuery single && leaf.reader().docFreq(single.getTerm()) > size / DENSE) {
            FixedBitSet common = segment.commonTerms.get(single.getTerm());
            if (common == null) {
                common = collect(query);
                segment.commonTerms.put(single.getTerm(), common);
            }
            return common;
        }
        return collect(query);
    }

    /** A selection never has optional clauses beside required ones. */
    private FixedBitSet combine(BooleanQuery query) throws IOException {
        FixedBitSet bits = new FixedBitSet(size);
        if (query.clauses().stream().anyMatch(BooleanClause::isRequired)) {
            bits.set(0, size);
        }
        for (BooleanClause clause : query) {
            FixedBitSet other = bits(clause.getQuery());
            switch (clause.getOccur()) {
                case FILTER, MUST -> bits.and(other);
                case SHOULD -> bits.or(other);
                case MUST_NOT -> bits.andNot(other);
            }
        }
        return bits;
    }

    private FixedBitSet collect(Query query) throws IOException {
        FixedBitSet bits = new FixedBitSet(size);
        Scorer scorer = weigh(searcher, query).scorer(leaf);
        if (scorer != null) {
            bits.or(scorer.iterator());
        }
        return bits;
    }

    private int[] live(FixedBitSet matches) {
        Bits live = leaf.reader().getLiveDocs();
        long[] words = matches.getBits();
        int[] docs = new int[matches.cardinality()];
        int count = 0;
        for (int word = 0; word < words.length; word++) {
            for (long left = words[word]; left != 0; left &= left - 1) {
                int doc = word * Long.SIZE + Long.numberOfTrailingZeros(left);
                if (live == null || live.get(doc)) {
                    docs[count++] = doc;
                }
            }
        }
        return count == docs.length ? docs : Arrays.copyOf(docs, count);
    }

    private int[] live(DocIdSetIterator matches) throws IOException {
        Bits live = leaf.reader().getLiveDocs();
        int[] docs = new int[(int) Math.min(matches.cost(), size)];
        int count = 0;
        for (int doc = matches.nextDoc(); doc != DocIdSetIterator.NO_MORE_DOCS; doc = matches.nextDoc()) {
            if (live == null || live.get(doc)) {
                docs = ArrayUtil.grow(docs, count + 1);
                docs[count++] = doc;
            }
        }
        return count == docs.length ? docs : Arrays.copyOf(docs, count);
    }
}
