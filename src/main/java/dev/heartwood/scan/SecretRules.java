package dev.heartwood.scan;

import static dev.heartwood.scan.Rule.WORD_START;

import java.util.List;
import java.util.regex.Pattern;

/** Credentials. A match refuses the submission, so each rule prefers missing a secret to refusing ordinary prose. */
final class SecretRules {
    private static final String START = "(?<![A-Za-z0-9])";
    /** A capitalised word that code would neither go on from nor read a secret by. It starts the next sentence. */
    private static final String NEXT_SENTENCE =
            "(?!password|secret|key|token|value)(?-i:[A-Z][a-z]{0,20}+)(?![\\w(\\[;]|\\.\\w)";

    /** A value that is called, or that has a member, is a name in a program. */
    private static final String NOT_CODE = "(?!\\(\\w|\\.(?!" + NEXT_SENTENCE + ")\\w)";

    private static final Pattern PLACEHOLDER = Pattern.compile(
            "(?i)^[$<{%\\[]|^(?:my|your|the|a)?[-_]?(?:pass(?:word|wd)?|pwd?|secret|token)$|^(.)\\1*+$|placeholder|changeme|redacted|your[-_]");

    static final List<Rule> ALL = List.of(
            Rule.of("private_key", "-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----", "private key"),
            Rule.of("heartwood_key", START + "hw_[0-9a-f]{64}", "hw_"),
            Rule.of("aws_access_key", START + "(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])", "akia", "asia"),
            Rule.of(
                    "github_token",
                    START + "(?:gh[pousr]_[A-Za-z0-9]{36}|github_pat_\\w{22})",
                    "ghp_",
                    "gho_",
                    "ghu_",
                    "ghs_",
                    "ghr_",
                    "github_pat_"),
            Rule.of("gitlab_token", START + "glpat-[\\w-]{20}", "glpat-"),
            Rule.of("slack_token", START + "xox[abeprs]-[0-9][A-Za-z0-9-]{10}", "xox"),
            Rule.of("slack_webhook", "hooks\\.slack\\.com/services/T\\w{6,16}/B\\w{6,16}/\\w{20}", "hooks.slack.com"),
            Rule.of("stripe_key", START + "[sr]k_(?:live|test)_[A-Za-z0-9]{16}", "k_live_", "k_test_"),
            Rule.of("google_api_key", START + "AIza[\\w-]{35}", "aiza"),
            Rule.of("npm_token", START + "npm_[A-Za-z0-9]{36}", "npm_"),
            Rule.of("model_api_key", "(?<![\\w-])sk-([\\w-]{32,200}+)", "sk-")
                    .confirmedBy(key -> key.matches(".*[A-Za-z0-9]{20}.*")),
            Rule.of("json_web_token", "(?<![\\w-])eyJ[\\w-]{8,}+\\.eyJ[\\w-]{8,}+\\.[\\w-]{16}", "eyj"),
            Rule.of("url_password", "://[^\\s/:@]{0,128}+:([^\\s/@]{3,128}+)@[\\w\\[]", "://")
                    .confirmedBy(SecretRules::isReal),
            Rule.of(
                            "authorization_header",
                            WORD_START + "(?i)(?:bearer|authorization: ?basic) ([\\w+/.=-]{24,200}+)",
                            "bearer ",
                            "basic ")
                    .confirmedBy(SecretRules::looksRandom),
            Rule.of(
                            "assigned_secret",
                            "(?i)(?:password|passwd|secret|(?:api|access|secret|account)[ _-]?key|(?:api|access|auth)[ _-]?token)[\"']?[ \\t]{0,8}+[:=][ \\t]{0,8}+[\"']?([\\w+/=!@#%^*-]{12,200}+)"
                                    + NOT_CODE,
                            "passw",
                            "secret",
                            "key",
                            "token")
                    .confirmedBy(SecretRules::looksRandom));

    private SecretRules() {}

    private static boolean isReal(String value) {
        return !PLACEHOLDER.matcher(value).find();
    }

    /** Names such as {@code DB_PASSWORD_2} and {@code prod/db/password} lack one of the three classes. */
    private static boolean looksRandom(String value) {
        boolean digits = value.chars().anyMatch(Character::isDigit);
        boolean mixedCase =
                value.chars().anyMatch(Character::isUpperCase) && value.chars().anyMatch(Character::isLowerCase);
        return isReal(value) && digits && (mixedCase || value.matches("[A-Za-z0-9]{24,}"));
    }
}
