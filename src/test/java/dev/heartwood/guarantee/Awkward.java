package dev.heartwood.guarantee;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.heartwood.testing.Client;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Values that programs mishandle, as JSON. Every string that has room for it says {@link Scene#CONTENT}. */
final class Awkward {
    private static final List<String> OTHER_THAN_STRINGS = List.of(
            "null",
            "true",
            "0",
            "-1",
            "1",
            "2147483647",
            "2147483648",
            "-9223372036854775808",
            "9223372036854775807",
            "1" + "0".repeat(150),
            "1.5",
            "-0.0",
            "1e400",
            "1e-400",
            "[]",
            "[null]",
            "[[]]",
            "[{}]",
            "[\"\"]",
            "{}",
            "{\"\":null}",
            "{\"a\":{\"b\":[1e999,\"\\u0000\"]}}",
            "{\"#?'\":[1e300,-0.0,\"\\u2028\"]}",
            "[".repeat(29) + "]".repeat(29),
            "[" + "\"a\",".repeat(1100) + "\"a\"]",
            "\"\\ud800\"",
            "\"\\udc00a\"");

    private static final List<String> BARE = List.of(
            "",
            " ",
            "-",
            ".",
            "..",
            "*",
            "%",
            "_",
            ":",
            "a:",
            ":a",
            "a:b:c",
            "null",
            "0",
            "\0",
            "\t",
            "\u200b",
            "\ufeff",
            "ß",
            "İ",
            "00000000-0000-0000-0000-000000000000",
            "ffffffff-ffff-ffff-ffff-ffffffffffff",
            "0".repeat(64),
            "0000-01-01",
            "0001-01-01T00:00:00+18:00",
            "9999-12-31T23:59:59.999999999-18:00",
            "1582-10-10",
            "2027-02-30",
            "2016-12-31T23:59:60Z",
            "http://[",
            "https://",
            "javascript:void(0)",
            "AAAA".repeat(20),
            "=".repeat(9));

    private static final List<String> AROUND_CONTENT = List.of(
            "' or ?=1 --",
            "\"; select #x $1 ?1 {a,b}",
            "\\",
            "\\x00\\u0000",
            "%s%n{0}${a}#{a}$1",
            "%2F%00%",
            "a/b/../c?d#e",
            "<script>&amp;</script>",
            "=1+1",
            "\r\nX-Added: 1",
            "\n",
            "\u001b[2J\u009b",
            "\u202e\u2066",
            "\u2028\u0085",
            "\uffff",
            "😀👩‍👩‍👧",
            "日本語のテキスト",
            "مرحبا",
            "e\u0301\u212b\ufb01",
            "\u0301".repeat(200),
            "\u0344".repeat(120),
            "\u0958".repeat(200),
            "\ufdfa".repeat(240),
            "😀".repeat(122),
            "((a+)+[",
            "a:* OR b~",
            " padded ",
            "x".repeat(244),
            "x".repeat(300),
            "é".repeat(4090),
            "é".repeat(40_000));

    /** What generated strings are made of. */
    private static final int[] CHARACTERS = " \t\n'\"\\/%_?#:;,.{}[]()<>&$*+-=@0aZéß\u0301\u200d\u202e日😀"
            .codePoints()
            .toArray();

    private Awkward() {}

    /** The fixed values, and ten new ones. */
    static List<String> values(Random random) {
        Stream<String> generated = Stream.generate(() -> {
                    int[] chosen = random.ints(1 + random.nextInt(12), 0, CHARACTERS.length)
                            .map(i -> CHARACTERS[i])
                            .toArray();
                    return new String(chosen, 0, chosen.length);
                })
                .limit(10);
        Stream<String> strings = Stream.of(
                        BARE.stream(), AROUND_CONTENT.stream().map(text -> Scene.CONTENT + text), generated)
                .flatMap(each -> each)
                .map(text -> TextNode.valueOf(text).toString());
        return Stream.concat(OTHER_THAN_STRINGS.stream(), strings).toList();
    }

    /** A string's own text, or else the JSON. */
    static String text(String json) {
        return json.startsWith("\"") ? Client.json(json).asText() : json;
    }
}
