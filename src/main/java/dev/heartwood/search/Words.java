package dev.heartwood.search;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.StopFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.ar.ArabicStemFilter;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.icu.ICUFoldingFilter;
import org.apache.lucene.analysis.icu.segmentation.ICUTokenizer;
import org.apache.lucene.analysis.miscellaneous.TruncateTokenFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** Splits any script into words, folds case and accents, and stems English and Arabic. */
final class Words extends Analyzer {
    /** Folding can make a word eleven times longer, and Lucene refuses a document that has one over 32 KiB. */
    private static final int LONGEST_WORD = 255;

    private static final Pattern CONTRACTION = Pattern.compile("(?i)['’](?<=\\p{L}.)(?:s|d|m|ll|re|ve)\\b");

    /** Unicode keeps a word together across these, which would hide it in "İstanbul'da", "l'hôtel" or "app.config". */
    private static final Pattern JOINT = Pattern.compile("_|['’](?<=\\p{L}.)(?!t\\b)|[.:](?<=\\p{L}{2}.)(?=\\p{L})");

    static final CharArraySet STOP_WORDS = new CharArraySet(EnglishAnalyzer.ENGLISH_STOP_WORDS_SET, false);

    static {
        STOP_WORDS.addAll(List.of(
                ("what when where which who whom whose why how do does did has have had am were been would could should can"
                                + " i me my you your he him his she her its we us our them")
                        .split(" ")));
    }

    @Override
    protected TokenStreamComponents createComponents(String field) {
        Tokenizer tokenizer = new ICUTokenizer();
        TokenStream folded = new TruncateTokenFilter(new ICUFoldingFilter(tokenizer), LONGEST_WORD);
        return new TokenStreamComponents(
                tokenizer, new ArabicStemFilter(new PorterStemFilter(new StopFilter(folded, STOP_WORDS))));
    }

    /** The text's words, and then its {@link Identifiers}. */
    List<String> of(String text) {
        List<String> words = new ArrayList<>();
        String apart = JOINT.matcher(CONTRACTION.matcher(text).replaceAll("")).replaceAll(" ");
        try (TokenStream stream = tokenStream(Fields.TEXT, apart)) {
            CharTermAttribute word = stream.addAttribute(CharTermAttribute.class);
            stream.reset();
            while (stream.incrementToken()) {
                words.add(word.toString());
            }
            stream.end();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        words.addAll(Identifiers.in(text));
        return words;
    }
}
