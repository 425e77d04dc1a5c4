package dev.heartwood.problem;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.List;
import java.util.Optional;

/**
 * Checks for the constructors of value types. Each returns its value, in canonical form, or refuses it by name. A stored
 * value passes its constructor again whenever it is read, and NFC can lengthen text, so limits hold for both forms.
 */
public final class Require {
    public static final int KIB = 1024;
    public static final int MIB = KIB * KIB;
    public static final int BATCH_ITEMS = 1000;
    private static final int LABEL_LENGTH = 256;
    private static final int MARKS_IN_A_ROW = 128;

    private Require() {}

    /** Prose of at most {@code maxBytes} of UTF-8, in NFC. */
    public static String text(String field, String value, int maxBytes) {
        if (value.isBlank()) {
            throw Refusal.invalid(field, "must not be blank.");
        }
        return fits(field, unicode(field, fits(field, value, maxBytes)), maxBytes);
    }

    /** A short identifier on one line, in NFC. */
    public static String label(String field, String value) {
        return oneLine(field, unicode(field, oneLine(field, value)));
    }

    private static String oneLine(String field, String value) {
        if (value.isBlank() || value.codePointCount(0, value.length()) > LABEL_LENGTH) {
            throw Refusal.invalid(field, "must have 1 to " + LABEL_LENGTH + " characters and not be blank.");
        }
        if (value.chars().anyMatch(Character::isISOControl)) {
            throw Refusal.invalid(field, "must not contain line breaks or other control characters.");
        }
        return value;
    }

    /** A label that tells one thing from another, so nothing invisible may make two of them look alike. */
    public static String name(String field, String value) {
        String name = label(field, value);
        if (!name.equals(name.strip()) || name.codePoints().anyMatch(c -> Character.getType(c) == Character.FORMAT)) {
            throw Refusal.invalid(field, "must not start or end with a space, or contain invisible characters.");
        }
        return name;
    }

    /** Any string that can be stored and read back, in NFC. */
    public static String unicode(String field, String value) {
        String normal = Normalizer.normalize(storable(field, value), Normalizer.Form.NFC);
        return normal.equals(value) ? value : storable(field, normal);
    }

    private static String storable(String field, String value) {
        int marks = 0;
        for (int i = 0; i < value.length(); ) {
            int c = value.codePointAt(i);
            int type = Character.getType(c);
            if (c == 0 || type == Character.SURROGATE) {
                throw Refusal.invalid(field, "must not contain NUL or a lone surrogate.");
            }
            // Normalising sorts each run of marks in quadratic time.
            marks = type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK ? marks + 1 : 0;
            if (marks > MARKS_IN_A_ROW) {
                throw Refusal.invalid(
                        field, "must not have more than " + MARKS_IN_A_ROW + " combining marks in a row.");
            }
            i += Character.charCount(c);
        }
        return value;
    }

    /** Why something was done. A blank one counts as none. */
    public static Optional<String> reason(Optional<String> reason) {
        return reason.filter(text -> !text.isBlank()).map(text -> text("reason", text, 8 * KIB));
    }

    public static int between(String field, int value, int min, int max) {
        if (value < min || value > max) {
            throw Refusal.invalid(field, "must be between " + min + " and " + max + ".");
        }
        return value;
    }

    public static <T> List<T> atMost(String field, List<T> values, int max) {
        if (values.size() > max) {
            throw Refusal.tooLarge(field, max + " items");
        }
        return List.copyOf(values);
    }

    public static <T> List<T> batch(String field, List<T> values) {
        if (values.isEmpty()) {
            throw Refusal.invalid(field, "must have at least one item.");
        }
        return atMost(field, values, BATCH_ITEMS);
    }

    public static String fits(String field, String value, int maxBytes) {
        if (value.length() > maxBytes || value.getBytes(UTF_8).length > maxBytes) {
            throw Refusal.tooLarge(field, maxBytes % MIB == 0 ? maxBytes / MIB + " MiB" : maxBytes / KIB + " KiB");
        }
        return value;
    }
}
