package dev.heartwood.embedding;

import static java.util.Objects.requireNonNull;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * BERT's uncased tokenizer. It is written out here because the JVM's library for it, DJL, contacts a telemetry host
 * and a cloud metadata address when it loads.
 */
final class WordPiece {
    private static final int LONGEST_WORD = 100;

    private final Map<String, Integer> vocabulary;
    private final int unknown;

    WordPiece(Map<String, Integer> vocabulary) {
        this.vocabulary = vocabulary;
        this.unknown = id("[UNK]");
    }

    int id(String token) {
        return requireNonNull(vocabulary.get(token));
    }

    int[] tokenize(String text) {
        IntStream.Builder tokens = IntStream.builder();
        StringBuilder word = new StringBuilder();
        Normalizer.normalize(text, Normalizer.Form.NFD).codePoints().forEach(c -> {
            int type = Character.getType(c);
            if (Character.isSpaceChar(c) || c == '\t' || c == '\n' || c == '\r') {
                split(word, tokens);
            } else if (standsAlone(c, type)) {
                split(word, tokens);
                split(word.appendCodePoint(c), tokens);
            } else if (!isDropped(c, type)) {
                word.appendCodePoint(Character.toLowerCase(c));
            }
        });
        split(word, tokens);
        return tokens.build().toArray();
    }

    /** Empties {@code word} into the longest pieces that the vocabulary has, or into one unknown token. */
    private void split(StringBuilder word, IntConsumer tokens) {
        List<Integer> pieces = new ArrayList<>();
        int start = 0;
        int end = word.length() > LONGEST_WORD ? 0 : word.length();
        while (end > start) {
            Integer piece = vocabulary.get((start == 0 ? "" : "##") + word.substring(start, end));
            if (piece == null) {
                end--;
            } else {
                pieces.add(piece);
                start = end;
                end = word.length();
            }
        }
        (start == word.length() ? pieces : List.of(unknown)).forEach(tokens::accept);
        word.setLength(0);
    }

    private static boolean standsAlone(int c, int type) {
        if (c < 128) {
            return c > ' ' && c < 127 && !Character.isLetterOrDigit(c);
        }
        return switch (type) {
            case Character.CONNECTOR_PUNCTUATION,
                    Character.DASH_PUNCTUATION,
                    Character.START_PUNCTUATION,
                    Character.END_PUNCTUATION,
                    Character.INITIAL_QUOTE_PUNCTUATION,
                    Character.FINAL_QUOTE_PUNCTUATION,
                    Character.OTHER_PUNCTUATION -> true;
            default -> Character.isIdeographic(c);
        };
    }

    private static boolean isDropped(int c, int type) {
        return c == 0xFFFD
                || type == Character.NON_SPACING_MARK
                || type == Character.CONTROL
                || type == Character.FORMAT
                || type == Character.PRIVATE_USE;
    }
}
