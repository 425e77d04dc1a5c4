package dev.heartwood.search;

import static java.util.stream.Collectors.joining;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.util.ULocale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Speakers' names, in a form that a query's words can be compared with. */
public final class Names {
    public static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}]+");

    private Names() {}

    public static String fold(String name) {
        // String.toLowerCase takes quadratic time over a run of "İ" or "Σ".
        return UCharacter.toLowerCase(
                ULocale.ROOT,
                WORD.matcher(name).results().map(MatchResult::group).collect(joining(" ")));
    }
}
