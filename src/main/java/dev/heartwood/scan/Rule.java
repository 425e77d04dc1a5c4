package dev.heartwood.scan;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One pattern. Every repetition in it is bounded or possessive, so a scan takes time in proportion to the text.
 *
 * @param cues lower-case strings, one of which every match contains; they spare most texts the pattern
 * @param confirms a test that the matched text must pass too
 */
record Rule(String name, List<String> cues, Pattern pattern, Predicate<String> confirms) {
    /** Inside a run of combining marks, a bare {@code \b} would read back to the run's start from each of them. */
    static final String WORD_START = "(?=\\w)\\b";

    static Rule of(String name, String regex, String... cues) {
        return new Rule(name, List.of(cues), Pattern.compile(regex), match -> true);
    }

    Rule confirmedBy(Predicate<String> test) {
        return new Rule(name, cues, pattern, test);
    }

    Stream<MatchResult> matches(String text, String lowerCase) {
        if (!cues.isEmpty() && cues.stream().noneMatch(lowerCase::contains)) {
            return Stream.empty();
        }
        return pattern.matcher(text).results().filter(match -> confirms.test(match.group(match.groupCount())));
    }
}
