package dev.heartwood.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Random;

/** Damages valid samples. The same seed gives the same input. */
final class Mutations {
    private static final List<String> TOKENS = List.of(
            "\"",
            "'",
            ",",
            ";",
            "\t",
            "\n",
            "\r",
            "\\",
            ":",
            ".",
            "#",
            "/",
            "-",
            " ",
            "0",
            "9",
            "[",
            "]",
            "{",
            "}",
            "(",
            ")",
            "<",
            ">",
            "\0",
            "\u001B[2J",
            "\u009B",
            "\u202E",
            "\uFEFF",
            "\u0301",
            "\uD83D\uDE00",
            "\u0663",
            "\\ud800",
            "\\u0000",
            "\\U99999999",
            "null",
            "NaN",
            "[]",
            "{}",
            "true",
            "1e999999999",
            "1e99999999999",
            "---\n",
            "&a ",
            "*a",
            "!!binary ",
            "!!int ",
            "? ",
            "sep=;\n",
            "^^",
            "@",
            "_:",
            "%",
            "&amp",
            "<?xml version=\"1.0\" encoding=\"odd\"?>");
    private static final List<String> VALUES = List.of(
            "null",
            "7",
            "-1",
            "true",
            "[]",
            "{}",
            "[7]",
            "[[\"a\"]]",
            "{\"a\":1}",
            "\"\"",
            "\" \"",
            "1e999999999",
            "1e-2000",
            "NaN");
    private static final List<String> OPENINGS = List.of(
            "[", "{\"a\":", "{a: ", "- ", "> ", "* ", "*a _", "![", "(", "[ <urn:p> ", "<< ", "<a>", "`", "<!--");
    private static final List<String> RUNS =
            List.of("x", "9", " ", "/", ",", "\n", "\"", "\u0301\u0316", "a,", "# a\n", "@a ", "[a](", "\u20AC");
    private static final List<String> ENCODINGS =
            List.of("UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE", "windows-1252", "Shift_JIS");
    private static final int ONE_LARGE_IN = 25;

    private final Random random;

    private Mutations(long seed) {
        random = new Random(seed);
    }

    static byte[] of(List<String> samples, long seed) {
        // Neighbouring seeds would start alike.
        return new Mutations(new Random(seed).nextLong() * 31 + seed).mutate(samples);
    }

    private byte[] mutate(List<String> samples) {
        String text = any(samples);
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            text = change(text, any(samples));
        }
        if (random.nextInt(ONE_LARGE_IN) == 0) {
            text = insert(
                    text,
                    random.nextBoolean()
                            ? any(OPENINGS).repeat(20_000)
                            : any(RUNS).repeat(100_000));
        }
        return switch (random.nextInt(12)) {
            case 0 -> (any(List.of("", "\uFEFF")) + text).getBytes(Charset.forName(any(ENCODINGS)));
            case 1 ->
                insert(new String(text.getBytes(UTF_8), ISO_8859_1), Character.toString(random.nextInt(256)))
                        .getBytes(ISO_8859_1);
            default -> text.getBytes(UTF_8);
        };
    }

    private String change(String text, String other) {
        int from = random.nextInt(text.length() + 1);
        int to = Math.min(text.length(), from + 1 + random.nextInt(12));
        String before = text.substring(0, from);
        return switch (random.nextInt(9)) {
            case 0 -> before;
            case 1 -> before + text.substring(to);
            case 2 -> before + other.substring(random.nextInt(other.length()));
            case 3 -> before + text.substring(from, to).repeat(2 + random.nextInt(70)) + text.substring(to);
            case 4 ->
                from == to
                        ? text
                        : before + (char) (text.charAt(from) ^ (1 << random.nextInt(8))) + text.substring(from + 1);
            case 5, 6 ->
                before + text.substring(from).replaceFirst("(?<=:) ?(\"[^\"]*\"|[0-9]+|\\[[^]]*])", any(VALUES));
            default -> insert(text, any(TOKENS));
        };
    }

    /** Half of the time at the start of a line or a value, where it means the most. */
    private String insert(String text, String addition) {
        int at = random.nextInt(text.length() + 1);
        if (random.nextBoolean()) {
            at = text.indexOf(any(List.of("\n", " ", ":", "\"")), at) + 1;
        }
        return text.substring(0, at) + addition + text.substring(at);
    }

    private String any(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
