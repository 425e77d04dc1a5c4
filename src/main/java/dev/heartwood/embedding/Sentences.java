package dev.heartwood.embedding;

import com.ibm.icu.text.BreakIterator;
import com.ibm.icu.util.ULocale;
import java.util.ArrayList;
import java.util.List;

/** Cuts text for a model whose tokens are unknown. */
final class Sentences {
    /** Few enough characters for a model that takes 512 tokens. */
    static final int PASSAGE = 400;

    private static final int SHORTEST = 40;

    /** Past this, sentences get no vectors of their own, which would take an endpoint many times as long. */
    private static final int LONG_TEXT = 16_384;

    private Sentences() {}

    /** At least one passage, each as its sentences. Joined, they are the text. */
    static List<List<String>> passages(String text) {
        List<List<String>> passages = new ArrayList<>(List.of(new ArrayList<>()));
        int length = 0;
        for (String sentence : of(text)) {
            if (length + sentence.length() > PASSAGE) {
                passages.add(new ArrayList<>());
                length = 0;
            }
            passages.get(passages.size() - 1).add(sentence);
            length += sentence.length();
        }
        return text.length() <= LONG_TEXT
                ? passages
                : passages.stream()
                        .map(sentences -> List.of(String.join("", sentences)))
                        .toList();
    }

    private static List<String> of(String text) {
        BreakIterator ends = BreakIterator.getSentenceInstance(ULocale.ROOT);
        ends.setText(text);
        List<String> sentences = new ArrayList<>();
        int start = 0;
        for (int end = ends.next(); end != BreakIterator.DONE; end = ends.next()) {
            while (end - start > PASSAGE) {
                int cut = cut(text, start);
                sentences.add(text.substring(start, cut));
                start = cut;
            }
            if (end - start >= SHORTEST || end == text.length()) {
                sentences.add(text.substring(start, end));
                start = end;
            }
        }
        return sentences;
    }

    /** After a space if one is near, and never inside a character. */
    private static int cut(String text, int start) {
        int space = text.substring(start, start + PASSAGE).lastIndexOf(' ');
        if (space > PASSAGE / 2) {
            return start + space + 1;
        }
        return start + PASSAGE - (Character.isLowSurrogate(text.charAt(start + PASSAGE)) ? 1 : 0);
    }
}
