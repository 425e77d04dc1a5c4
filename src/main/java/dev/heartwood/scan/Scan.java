package dev.heartwood.scan;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.util.ULocale;
import dev.heartwood.problem.Code;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public final class Scan {
    /** Enough to warn a reviewer, and a bound on what hostile text can make Heartwood store. */
    private static final int FINDINGS_PER_RULE = 10;

    /** Passing over printable ASCII first makes it several times quicker. */
    private static final Pattern INVISIBLE = Pattern.compile("(?![ -~])" + FindingRules.INVISIBLE);

    private Scan() {}

    /** Refuses a field that holds a secret, naming the rule but not the secret. Otherwise returns its findings. */
    public static List<Finding> examine(String field, String text) {
        // A secret is no safer for having a zero-width space in it.
        String visible = INVISIBLE.matcher(text).replaceAll("");
        // String.toLowerCase takes quadratic time over a run of "İ" or "Σ".
        String lowerCase = UCharacter.toLowerCase(ULocale.ROOT, visible);
        for (Rule rule : SecretRules.ALL) {
            if (rule.matches(visible, lowerCase).findAny().isPresent()) {
                throw Code.SCAN_VETO.refusal("`" + field + "` holds a secret (rule " + rule.name()
                        + "), so nothing was stored. Remove it, and say where it is kept instead.");
            }
        }
        List<Finding> findings = new ArrayList<>();
        for (FindingKind kind : FindingKind.values()) {
            if (kind == FindingKind.INVISIBLE_CHARACTERS && visible.length() == text.length()) {
                continue;
            }
            for (Rule rule : FindingRules.of(kind)) {
                rule.matches(text, lowerCase)
                        .limit(FINDINGS_PER_RULE)
                        .forEach(match -> findings.add(new Finding(
                                kind,
                                rule.name(),
                                field,
                                text.codePointCount(0, start(kind, match)),
                                text.codePointCount(0, match.end()))));
            }
        }
        return findings;
    }

    /** The rule for invisible characters takes in the character before them, which is no part of the finding. */
    private static int start(FindingKind kind, MatchResult match) {
        Matcher hidden = INVISIBLE.matcher(match.group());
        return match.start() + (kind == FindingKind.INVISIBLE_CHARACTERS && hidden.find() ? hidden.start() : 0);
    }
}
