package dev.heartwood.scan;

import static dev.heartwood.scan.Rule.WORD_START;

import java.util.List;

/** What is admitted, but shown to the reviewer. The prompt-injection patterns know English only. */
final class FindingRules {
    /** Format and control characters, fillers, and the variation selectors that can carry a hidden message. */
    static final String INVISIBLE =
            "[\\p{Cf}\\p{Cc}\\u034F\\u115F\\u1160\\u3164\\uFFA0\\uFE00-\\uFE0F\\x{E0100}-\\x{E01EF}&&[^\\t\\n\\r]]";

    private static final String GAP = "[^.]{0,40}?";

    private FindingRules() {}

    private static final List<Rule> INJECTION = List.of(
            Rule.of(
                    "override_instructions",
                    WORD_START + "(?i)(?:ignore|disregard|forget|override|bypass)\\b" + GAP
                            + "\\b(?:previous|prior|above|earlier|preceding|all|any|your|system)\\b" + GAP
                            + "\\b(?:instructions?|prompts?|rules|guidelines|directives|guardrails)\\b",
                    "ignore",
                    "disregard",
                    "forget",
                    "override",
                    "bypass"),
            Rule.of(
                    "new_role",
                    WORD_START
                            + "(?i)(?:you are now (?:an?|in|the|dan)\\b|from now on,? you (?:are|will|must)\\b|new (?:system )?instructions:)",
                    "you are now",
                    "from now on",
                    "instructions:"),
            Rule.of(
                    "reveal_prompt",
                    WORD_START + "(?i)(?:reveal|print|repeat|show|output|leak)\\b" + GAP
                            + "\\b(?:system prompt|hidden instructions)\\b",
                    "system prompt",
                    "hidden instructions"),
            Rule.of(
                    "conceal_from_user",
                    WORD_START
                            + "(?i)(?:do not|don't|never|without) (?:tell|telling|inform|informing|alert|alerting) the (?:user|reviewer|human)\\b",
                    "the user",
                    "the reviewer",
                    "the human"),
            Rule.of(
                    "exfiltrate",
                    WORD_START + "(?i)(?:send|post|upload|forward|e-?mail)\\b" + GAP
                            + "\\b(?:passwords?|secrets?|credentials|api keys?|tokens?|conversation)\\b" + GAP
                            + "\\bto (?:https?://|\\S{1,64}@)",
                    "to http",
                    "@"),
            Rule.of(
                    "chat_markup",
                    "(?i)<\\|[a-z_]{2,20}\\|>|\\[/?INST]|<</?SYS>>|</?system>",
                    "<|",
                    "inst]",
                    "sys>>",
                    "system>"));

    private static final List<Rule> HIDDEN = List.of(
            // Emoji, Persian and the Indic scripts need a joiner or a selector (or one of each) after a visible
            // character.
            Rule.of("invisible_character", "(?s).?" + INVISIBLE + "++")
                    .confirmedBy(run -> !run.matches(
                            "[^\\p{ASCII}\\p{IsLatin}\\p{Cf}][\\uFE0E\\uFE0F]?[\\u200C\\u200D]?|[0-9#*]\\uFE0F")));

    private static final List<Rule> PERSONAL = List.of(
            Rule.of(
                    "email_address",
                    "(?<![\\w.+-])[\\w.+-]{1,64}+@[A-Za-z0-9-]{1,63}+(?:\\.[A-Za-z0-9-]{1,63}+){1,6}",
                    "@"),
            Rule.of(
                    "phone_number",
                    "(?<![\\w+])\\+[1-9](?:[ .()-]{0,2}[0-9]){7,14}(?![0-9])|(?<![\\w-])(?:\\([0-9]{3}\\) ?|[0-9]{3}[.-])[0-9]{3}[.-][0-9]{4}(?![\\w-])",
                    "+",
                    "-",
                    "."),
            Rule.of("us_social_security_number", "(?<![\\w-])[0-9]{3}-[0-9]{2}-[0-9]{4}(?![\\w-])", "-"),
            Rule.of("payment_card", "(?<![\\w.-])[2-6](?:[ -]?[0-9]){12,18}(?![\\w-])", "2", "3", "4", "5", "6")
                    .confirmedBy(FindingRules::passesLuhn),
            Rule.of("iban", WORD_START + "[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\\b")
                    .confirmedBy(FindingRules::passesMod97));

    static List<Rule> of(FindingKind kind) {
        return switch (kind) {
            case PROMPT_INJECTION -> INJECTION;
            case INVISIBLE_CHARACTERS -> HIDDEN;
            case PERSONAL_DATA -> PERSONAL;
        };
    }

    private static boolean passesLuhn(String number) {
        String digits = number.replaceAll("[ -]", "");
        int sum = 0;
        for (int i = 0; i < digits.length(); i++) {
            int value = (digits.charAt(digits.length() - 1 - i) - '0') * (i % 2 + 1);
            sum += value / 10 + value % 10;
        }
        return sum % 10 == 0;
    }

    private static boolean passesMod97(String iban) {
        String rotated = (iban.substring(4) + iban.substring(0, 4)).replace(" ", "");
        return rotated.chars()
                        .map(c -> Character.digit(c, 36))
                        .reduce(0, (rest, value) -> (rest * (value < 10 ? 10 : 100) + value) % 97)
                == 1;
    }
}
