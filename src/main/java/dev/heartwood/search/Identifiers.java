package dev.heartwood.search;

import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Codes, paths and addresses. One character changes what they name, so they are indexed whole and unstemmed. */
final class Identifiers {
    /** No word starts with it. */
    private static final String MARK = "=";

    private static final int LONGEST = 255;
    private static final Pattern RUN = Pattern.compile("[\\p{IsLatin}0-9_./\\\\@+-]+");
    private static final Pattern NAME = Pattern.compile("[\\p{IsLatin}0-9_]+");
    private static final Pattern TRIMMED = Pattern.compile("[\\p{L}0-9](?:.*[\\p{L}0-9])?");

    /** Prose has none of these: "and/or", "well-known", "U.S.", "iPhone", "3.5" and "1990s" are only words. */
    private static final Pattern SIGN = Pattern.compile(String.join(
            "|",
            "[\\p{L}0-9][_@]+[\\p{L}0-9]",
            "[/\\\\].+[/\\\\].",
            "[\\p{L}0-9]{2}\\.\\p{L}{2}",
            "[0-9]\\.[0-9]+\\.[0-9]",
            "^\\p{Ll}{2,}\\p{Lu}",
            "\\p{Ll}\\p{Lu}\\p{Ll}+\\p{Lu}",
            "\\p{L}-?[0-9]{3}",
            "[0-9]{5}"));

    /** Most runs are such a word, which is much quicker to see than that it has no sign. */
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z][a-z]*+[.]?");

    private Identifiers() {}

    /** As index terms. A name counts by itself too, so that {@code users.getById} is found by {@code getById}. */
    static List<String> in(String text) {
        return matches(RUN, text)
                .filter(run -> run.length() <= LONGEST
                        && !PLAIN.matcher(run).matches()
                        && SIGN.matcher(run).find())
                .flatMap(run -> Stream.concat(Stream.of(run), matches(NAME, run).filter(SIGN.asPredicate()))
                        .flatMap(found -> matches(TRIMMED, found))
                        .distinct())
                .map(identifier -> MARK + identifier.toLowerCase(Locale.ROOT))
                .toList();
    }

    static boolean isOne(String term) {
        return term.startsWith(MARK);
    }

    private static Stream<String> matches(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(MatchResult::group);
    }
}
