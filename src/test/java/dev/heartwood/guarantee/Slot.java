package dev.heartwood.guarantee;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Contract;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A place in a request where a value can go. {@code fill} puts JSON there, unless HTTP cannot carry it. */
record Slot(String name, BiFunction<Request, String, Optional<Request>> fill) {
    /** Servers refuse longer lines and headers by themselves. */
    private static final int LONGEST_OUTSIDE_THE_BODY = 600;

    private static final String MARK = "\"the value\"";

    /** Each parameter and each field, however deep, that the schema or the row's own request has. */
    static List<Slot> of(Row row, JsonNode operation, JsonNode bodySchema, Contract contract) {
        List<Slot> slots = new ArrayList<>();
        List<String> segments = List.of(row.path().split("[/?]"));
        IntStream.range(0, segments.size())
                .filter(i -> segments.get(i).startsWith("<"))
                .forEach(i -> slots.add(segment(i)));
        for (JsonNode parameter : operation.path("parameters")) {
            String name = parameter.path("name").asText();
            switch (parameter.path("in").asText()) {
                case "query" -> slots.add(query(name));
                case "header" -> slots.add(header(name));
                default -> {}
            }
        }
        if (!row.body().isEmpty()) {
            Set<String> pointers = new TreeSet<>();
            inSchema("", bodySchema, contract, pointers);
            inExample("", Client.json(row.body()), pointers);
            pointers.forEach(pointer -> slots.add(field(pointer)));
        }
        return slots;
    }

    static Slot header(String name) {
        return new Slot(
                name,
                (request, json) -> outsideTheBody(json)
                        .filter(text -> text.matches("[\\t\\x20-\\x7e\\xa0-\\xff]*"))
                        .map(text -> request.with(name, text)));
    }

    private static Slot segment(int place) {
        return new Slot(
                "segment " + place,
                // In a URL, dots alone are steps between folders and not a value.
                (request, json) -> outsideTheBody(json)
                        .filter(text -> !text.matches("[.]{1,2}"))
                        .map(text -> {
                            String[] segments = request.path().split("/", -1);
                            segments[place] = encode(text);
                            return request.at(String.join("/", segments));
                        }));
    }

    private static Slot query(String name) {
        return new Slot(
                "?" + name,
                (request, json) -> outsideTheBody(json).map(text -> {
                    String path = request.path().replaceAll("[?]" + name + "=.*", "");
                    return request.at(path + (path.contains("?") ? "&" : "?") + name + "=" + encode(text));
                }));
    }

    private static Slot field(String pointer) {
        return new Slot("body" + pointer, (request, json) -> {
            if (pointer.isEmpty()) {
                return Optional.of(request.saying(json));
            }
            JsonNode body = Client.json(request.body());
            JsonPointer at = JsonPointer.compile(pointer);
            if (at.last().getMatchingIndex() == 0) {
                body.withArray(at.head()).removeAll().add(Client.json(MARK));
            } else {
                body.withObject(at.head()).set(at.last().getMatchingProperty(), Client.json(MARK));
            }
            return Optional.of(request.saying(body.toString().replace(MARK, json)));
        });
    }

    private static void inSchema(String pointer, JsonNode reference, Contract contract, Set<String> found) {
        JsonNode schema = contract.resolve(reference);
        found.add(pointer);
        schema.path("properties").forEachEntry((name, field) -> inSchema(pointer + "/" + name, field, contract, found));
        if (schema.has("items")) {
            inSchema(pointer + "/0", schema.path("items"), contract, found);
        }
        Stream.of("allOf", "anyOf", "oneOf")
                .flatMap(keyword -> schema.path(keyword).valueStream())
                .forEach(part -> inSchema(pointer, part, contract, found));
    }

    private static void inExample(String pointer, JsonNode value, Set<String> found) {
        found.add(pointer);
        value.forEachEntry((name, field) -> inExample(pointer + "/" + name, field, found));
        if (value.has(0)) {
            inExample(pointer + "/0", value.get(0), found);
        }
    }

    private static Optional<String> outsideTheBody(String json) {
        return Optional.of(Awkward.text(json)).filter(text -> text.length() <= LONGEST_OUTSIDE_THE_BODY);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
