package dev.heartwood.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.stream.Stream;
import org.apache.lucene.analysis.icu.ICUFoldingFilter;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.PrefixQuery;
import org.apache.lucene.search.TermInSetQuery;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.util.BytesRef;

/** How terms are found by what they are called. Nothing is stemmed, so that the start of a word matches. */
public final class Naming {
    private static final String WHOLE = "name";
    private static final String WORD = "name_word";
    private static final int QUERY_WORDS = 16;

    /** Lucene refuses a prefix of over 1,000 bytes. */
    private static final int LONGEST_PREFIX = 256;

    private Naming() {}

    /** From the closest way of matching to the loosest. */
    public static List<Selection> matches(String query) {
        List<String> words = words(query);
        List<String> first = words.stream()
                .filter(word -> word.length() <= LONGEST_PREFIX)
                .limit(QUERY_WORDS)
                .toList();
        return first.isEmpty()
                ? List.of()
                : List.of(
                        new Selection(new TermQuery(new Term(WHOLE, String.join(" ", words)))),
                        first.stream()
                                .map(word -> new Selection(new PrefixQuery(new Term(WORD, word))))
                                .reduce(Selection::and)
                                .orElseThrow(),
                        new Selection(new TermInSetQuery(
                                WORD,
                                words.stream()
                                        .filter(word -> !Words.STOP_WORDS.contains(word))
                                        .map(BytesRef::new)
                                        .toList())));
    }

    /** A deprecated term is not suggested. */
    static List<Term> terms(JsonNode definition) {
        return definition.path("deprecated").asBoolean()
                ? List.of()
                : Stream.concat(
                                Stream.of(
                                        definition.path("label").asText(),
                                        definition.path("name").asText().replaceFirst("^[^:]*:", "")),
                                definition.path("synonyms").valueStream().map(JsonNode::asText))
                        .map(Naming::words)
                        .flatMap(words -> Stream.concat(
                                Stream.of(new Term(WHOLE, String.join(" ", words))),
                                words.stream().map(word -> new Term(WORD, word))))
                        .toList();
    }

    static List<String> words(String text) {
        return Names.WORD
                .matcher(ICUFoldingFilter.NORMALIZER.normalize(text))
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
