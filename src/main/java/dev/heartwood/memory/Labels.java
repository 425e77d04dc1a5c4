package dev.heartwood.memory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import java.util.List;
import java.util.stream.Stream;

/** The rules for tags and metadata, which submissions and filters share. */
public final class Labels {
    private static final int MAX_TAGS = 64;
    private static final int METADATA_BYTES = 16 * Require.KIB;
    private static final int REPEATED_NAME = 16;
    private static final int MAX_EXPONENT = 1000;

    private Labels() {}

    public static List<String> tags(List<String> tags) {
        return Require.atMost("tags", tags, MAX_TAGS).stream()
                .map(tag -> Require.label("tags", tag))
                .distinct()
                .toList();
    }

    /** A copy with every name and string in NFC. */
    public static ObjectNode metadata(ObjectNode metadata) {
        Require.fits("metadata", metadata.toString(), METADATA_BYTES);
        return (ObjectNode) normalised(metadata);
    }

    /** Every name and scalar in the metadata, with each scalar after the nearest name, as the scan's rules expect. */
    static Stream<String> lines(String name, JsonNode node) {
        if (node.isValueNode()) {
            return Stream.of(name + ": " + node.asText());
        }
        Stream<String> inner = node.isArray()
                ? node.valueStream()
                        .flatMap(item -> lines(name.substring(Math.max(0, name.length() - REPEATED_NAME)), item))
                : node.propertyStream().flatMap(field -> lines(field.getKey(), field.getValue()));
        return Stream.concat(Stream.of(name), inner);
    }

    static long tokens(JsonNode node) {
        return 1 + node.valueStream().mapToLong(Labels::tokens).sum();
    }

    private static JsonNode normalised(JsonNode node) {
        if (node.isObject()) {
            ObjectNode copy = JsonNodeFactory.instance.objectNode();
            node.forEachEntry((name, value) -> {
                if (copy.replace(Require.unicode("metadata", name), normalised(value)) != null) {
                    throw Refusal.invalid("metadata", "has two names that are the same in Unicode NFC.");
                }
            });
            return copy;
        }
        if (node.isArray()) {
            return JsonNodeFactory.instance
                    .arrayNode()
                    .addAll(node.valueStream().map(Labels::normalised).toList());
        }
        if (node.isNumber() && Math.abs((long) node.decimalValue().scale()) > MAX_EXPONENT) {
            throw Refusal.invalid("metadata", "has a number whose exponent is beyond " + MAX_EXPONENT + ".");
        }
        return node.isTextual() ? TextNode.valueOf(Require.unicode("metadata", node.textValue())) : node;
    }
}
