package dev.heartwood.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.text.Normalizer;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The published limits of a submission. A dry run has no server to ask, and some of these would fail a whole request. */
final class Limits {
    private static final int TEXT_BYTES = 1024 * 1024;
    private static final int METADATA_BYTES = 16 * 1024;
    private static final int LABEL_LENGTH = 256;
    private static final int TAGS = 64;
    /** A request has 32 levels, and takes three to reach a row's metadata. */
    private static final int LEVELS = 29;

    private static final int NUMBER_DIGITS = 200;

    private static final int EXPONENT = 1000;
    private static final int MARKS_IN_A_ROW = 128;

    /** No name that means anything is longer. */
    private static final int NORMALIZED_LENGTH = 1024;

    private Limits() {}

    /** Of a name or a date. A long one stays as it is, because normalising sorts combining marks in quadratic time. */
    static String normalized(String name, Normalizer.Form form) {
        return name.length() > NORMALIZED_LENGTH ? name : Normalizer.normalize(name, form);
    }

    static void check(ObjectNode submission) {
        require(
                Stream.of("text", "claim_key", "thread", "speaker")
                        .filter(submission::has)
                        .map(submission::path)
                        .allMatch(JsonNode::isTextual),
                "Its text, claim_key, thread and speaker must be strings.");
        JsonNode tags = submission.path("tags");
        require(
                tags.isMissingNode() || (tags.isArray() && tags.valueStream().allMatch(JsonNode::isTextual)),
                "Its tags must be a list of strings.");
        String text = submission.path("text").asText();
        require(!text.isBlank(), "Its text is empty.");
        require(text.getBytes(UTF_8).length <= TEXT_BYTES, "Its text is longer than 1 MiB. Split it.");
        if (submission.has("metadata")) {
            metadata(submission.path("metadata"));
        }
        require(tags.size() <= TAGS, "It has more than 64 tags.");
        tags.forEach(tag -> label("tag", tag.asText()));
        for (String field : List.of("claim_key", "thread", "speaker")) {
            if (submission.has(field)) {
                label(field, submission.path(field).asText());
            }
        }
        if (submission.has("valid_from") && submission.has("valid_until")) {
            require(
                    Instant.parse(submission.path("valid_until").asText())
                            .isAfter(Instant.parse(submission.path("valid_from").asText())),
                    "Its valid_until is not after its valid_from.");
        }
        storable(submission);
    }

    /** A reader that copies the same metadata into many rows asks first, so that it never copies much. */
    static void metadata(JsonNode metadata) {
        require(metadata.isObject(), "Its metadata must be an object.");
        require(isWithin(LEVELS, metadata), "Its metadata is nested too deeply.");
        require(
                characters(metadata) <= METADATA_BYTES && metadata.toString().getBytes(UTF_8).length <= METADATA_BYTES,
                "Its metadata is larger than 16 KiB. Remove its longest fields.");
    }

    private static boolean isWithin(int levels, JsonNode node) {
        return !node.isContainerNode()
                || (levels > 0 && node.valueStream().allMatch(child -> isWithin(levels - 1, child)));
    }

    /** Fewer than it takes to write it. YAML's aliases can make that far more than the file has. */
    private static long characters(JsonNode node) {
        long characters = node.isTextual() ? node.asText().length() : 0;
        for (JsonNode child : node) {
            characters += characters(child);
        }
        return characters
                + node.propertyStream()
                        .mapToLong(field -> field.getKey().length())
                        .sum();
    }

    static void label(String field, String value) {
        if (value.isBlank()
                || value.codePointCount(0, value.length()) > LABEL_LENGTH
                || value.chars().anyMatch(Character::isISOControl)) {
            throw new BadRow("Its " + field + " must be one line of 1 to 256 characters.");
        }
        storable(value);
    }

    private static void storable(JsonNode node) {
        if (node.isContainerNode()) {

            node.fieldNames().forEachRemaining(Limits::storable);
            node.forEach(Limits::storable);
        } else {
            require(
                    !node.isNumber() || node.asText().length() <= NUMBER_DIGITS,
                    "It has a number of more than 200 digits.");
            require(
                    !node.isBigDecimal() || Math.abs((long) node.decimalValue().scale()) <= EXPONENT,
                    "It has a number whose exponent is beyond 1000.");
            storable(node.asText());
        }
    }

    private static void storable(String text) {
        int marks = 0;
        for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
            int c = text.codePointAt(at);
            int type = Character.getType(c);
            require(
                    c != 0 && type != Character.SURROGATE,
                    "It holds NUL or half of a surrogate pair, which cannot be stored. Remove that character.");
            marks = type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK ? marks + 1 : 0;
            require(marks <= MARKS_IN_A_ROW, "It has more than 128 combining marks in a row. Remove them.");
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new BadRow(otherwise);
        }
    }
}
