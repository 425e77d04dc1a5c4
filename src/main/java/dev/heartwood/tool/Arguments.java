package dev.heartwood.tool;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.json.Json;
import dev.heartwood.json.Untrusted;
import dev.heartwood.problem.Refusal;
import dev.heartwood.store.Paging;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A tool's input schema: a plain object, because some hosts refuse {@code anyOf}, {@code oneOf} and {@code $ref}. */
public final class Arguments {
    static final String WORKAREA = "workarea_id";

    private final ObjectNode schema = JsonNodeFactory.instance.objectNode().put("type", "object");
    private final ObjectNode properties = schema.putObject("properties");

    Arguments() {
        schema.put("additionalProperties", false);
    }

    static Arguments inWorkarea() {
        return new Arguments()
                .text(WORKAREA, "A workarea's id. Leave it out to use the one that this connection is set up with.");
    }

    Arguments text(String name, String description) {
        property(name, "string", description);
        return this;
    }

    Arguments text(String name, int maxLength, String description) {
        property(name, "string", description).put("minLength", 1).put("maxLength", maxLength);
        return this;
    }

    Arguments flag(String name, String description) {
        property(name, "boolean", description);
        return this;
    }

    Arguments number(String name, int max, String description) {
        return number(name, 1, max, description);
    }

    Arguments number(String name, int min, int max, String description) {
        property(name, "integer", description).put("minimum", min).put("maximum", max);
        return this;
    }

    Arguments object(String name, String description) {
        property(name, "object", description);
        return this;
    }

    Arguments texts(String name, String description) {
        property(name, "array", description).putObject("items").put("type", "string");
        return this;
    }

    Arguments choice(String name, Enum<?>[] constants, String description) {
        ArrayNode choices = property(name, "string", description).putArray("enum");
        Stream.of(constants).map(Json::name).forEach(choices::add);
        return this;
    }

    Arguments paged() {
        return number("limit", Paging.MAX_LIMIT, "50 by default.")
                .text("cursor", "The `next_cursor` of the page before.");
    }

    static Paging takePaging(ObjectNode given) {
        return new Paging(
                Untrusted.take(given, "limit", Integer.class).orElse(Paging.DEFAULT_LIMIT),
                Untrusted.take(given, "cursor", String.class));
    }

    Arguments required(String... names) {
        Stream.of(names).forEach(schema.withArrayProperty("required")::add);
        return this;
    }

    public ObjectNode schema() {
        return schema;
    }

    /**
     * Undoes what hosts do to arguments: null for absent, JSON inside a string, and fillers of their own. Any other
     * unknown name is refused, because it may be a mistyped filter, or an attempt to name a scope or an identity.
     */
    ObjectNode tidy(ObjectNode given) {
        ObjectNode tidy = JsonNodeFactory.instance.objectNode();
        given.forEachEntry((name, value) -> {
            if (value.isNull() || name.startsWith("_") || name.equals("random_string")) {
                return;
            }
            if (!properties.has(name)) {
                throw Refusal.invalid(
                        Untrusted.printable(name),
                        "is not an argument of this tool. Use: "
                                + properties
                                        .propertyStream()
                                        .map(Map.Entry::getKey)
                                        .collect(joining(", ")) + ".");
            }
            boolean wrapped = value.isTextual()
                    && Set.of("array", "integer", "object")
                            .contains(properties.path(name).path("type").asText());
            tidy.set(name, wrapped ? Untrusted.unwrap(value) : value);
        });
        return tidy;
    }

    private ObjectNode property(String name, String type, String description) {
        return properties.putObject(name).put("type", type).put("description", description);
    }
}
