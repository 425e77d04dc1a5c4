package dev.heartwood.scan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.fuzzing.Inputs;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScanFuzzTest {
    private static final List<Rule> RULES = Stream.concat(
                    SecretRules.ALL.stream(),
                    Stream.of(FindingKind.values()).flatMap(kind -> FindingRules.of(kind).stream()))
            .toList();

    private static final List<String> JOINTS =
            List.of("-", "_", "=", ":", "@", "/", "+1", "(", "\"", "4 ", "AB12", "aB3xK9mQ2zL7", "é\u200d");

    /** The longest repetition in a rule is of 200 characters. Work that grew with the text would be past this. */
    private static final int READS_A_CHARACTER = 200;

    @Test
    void everyRuleReadsEachCharacterABoundedNumberOfTimes() {
        for (Rule rule : RULES) {
            Inputs inputs = new Inputs(fragments(rule));
            Inputs.check(Stream.concat(inputs.runs(8192), inputs.floods(40, 8192)), text -> {
                // The rules for secrets get a text without its invisible characters, which joins its runs of marks.
                Rationed rationed =
                        new Rationed(rule.name(), SecretRules.ALL.contains(rule) ? text.replace("\u200b", "") : text);
                rule.pattern().matcher(rationed).results().forEach(match -> {});
            });
        }
    }

    @Test
    void anyTextIsVetoedOrGetsFindingsThatLieWithinIt() {
        Inputs.check(RULES.stream().flatMap(rule -> new Inputs(fragments(rule)).mixtures(400)), ScanFuzzTest::examine);
    }

    @Test
    void theLargestTextsAreScannedInLinearTime() {
        String cues = RULES.stream().flatMap(rule -> rule.cues().stream()).collect(joining(" . "));

        Inputs prefixes = new Inputs(
                "a@¦4 ¦+1¦eyJ¦-eyJaaaaaaaa.¦://a:¦sk-¦ignore all ¦password=¦send token ¦bearer ¦AB12¦é\u200d");

        Inputs.check(
                prefixes.runs(Require.MIB),
                run -> assertThat(Scan.examine("text", cues + run)).hasSizeLessThan(50));
    }

    private static void examine(String text) {
        try {
            int length = text.codePointCount(0, text.length());
            assertThat(Scan.examine("text", text))
                    .hasSizeLessThanOrEqualTo(10 * RULES.size())
                    .allMatch(finding ->
                            0 <= finding.start() && finding.start() < finding.end() && finding.end() <= length);
        } catch (Refusal veto) {
            assertThat(veto).hasMessageMatching("`text` holds a secret \\(rule [a-z_]+\\), so nothing was stored.*");
        }
    }

    /** Its cues, the words of its pattern, and what goes between them. */
    private static List<String> fragments(Rule rule) {
        Stream<String> words = Pattern.compile("[A-Za-z][A-Za-z_ ]{2,}")
                .matcher(rule.pattern().pattern().replaceAll("\\\\.", "|"))
                .results()
                .map(MatchResult::group);
        return Stream.of(
                        rule.cues().stream(),
                        words.map(word -> word.matches("[a-z]+") ? word + " " : word),
                        JOINTS.stream())
                .flatMap(some -> some)
                .toList();
    }

    /** Fails once it has been read too often. */
    private static final class Rationed implements CharSequence {
        private final String reader;
        private final String text;
        private long readsLeft;

        Rationed(String reader, String text) {
            this.reader = reader;
            this.text = text;
            readsLeft = (long) READS_A_CHARACTER * text.length();
        }

        @Override
        public char charAt(int index) {
            if (readsLeft-- == 0) {
                throw new AssertionError(reader + " backtracks");
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
