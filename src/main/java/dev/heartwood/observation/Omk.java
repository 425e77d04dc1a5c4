package dev.heartwood.observation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.heartwood.json.Json;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import dev.heartwood.seal.Secrets;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;

/** OMK's conventions for text, times and hashes. They are JavaScript's, and both programs must agree to the byte. */
public final class Omk {
    public static final ObjectWriter WRITER = Json.writer().without(JsonWriteFeature.WRITE_HEX_UPPER_CASE);

    /** Other tools add fields of their own. */
    public static final ObjectReader READER = Json.reader().without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Omk() {}

    /** The first 24 hex digits of SHA-256 over the parts, joined by NUL. */
    public static String hash(String... parts) {
        return HexFormat.of().formatHex(Secrets.sha256(String.join("\0", parts).getBytes(UTF_8)), 0, 12);
    }

    /** Times in this form sort as text. */
    public static String time(Instant instant) {
        return TIME.format(instant);
    }

    public static boolean isTime(String text) {
        return text.matches("[0-9]{4}(-[0-9]{2}){2}T[0-9]{2}(:[0-9]{2}){2}[.][0-9]{3}Z");
    }

    static String hashOfJson(Object value) {
        try {
            return hash(WRITER.writeValueAsString(value));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Trims and measures as JavaScript does. It does not normalise, which would change the hashes. */
    static String text(String field, String value, int maxLength) {
        int start = 0;
        int end = value.length();
        while (start < end && isSpace(value.charAt(start))) {
            start++;
        }
        while (start < end && isSpace(value.charAt(end - 1))) {
            end--;
        }
        if (start == end || end - start > maxLength) {
            throw Refusal.invalid(field, "must have 1 to " + maxLength + " characters.");
        }
        String text = value.substring(start, end);
        Require.unicode(field, text);
        return text;
    }

    static Optional<String> text(String field, Optional<String> value, int maxLength) {
        return value.map(given -> text(field, given, maxLength));
    }

    private static boolean isSpace(char c) {
        return (c >= '\t' && c <= '\r') || c == 0xFEFF || Character.isSpaceChar(c);
    }
}
