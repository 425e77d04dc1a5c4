package dev.heartwood.guarantee;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.testing.Client;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code /v1} may only gain. docs/guarantees.md states the covenant, and how to record what it has gained. */
class ProviderRingFrozenTest {
    private static final Path BASELINE = Path.of("src/test/resources/dev/heartwood/guarantee/v1.json");
    private static final Path BUILT = Path.of("target/webapp-extras/META-INF/openapi.json");
    private static final Set<String> PROSE = Set.of("description", "summary", "example", "tags");

    private static JsonNode baseline;

    @BeforeAll
    static void readBaseline() throws IOException {
        if (Boolean.getBoolean("heartwood.record")) {
            assertThat(Files.exists(BASELINE) ? breaches(read(BASELINE), read(BUILT)) : List.of())
                    .isEmpty();
            Files.writeString(BASELINE, providerRing(read(BUILT)).toPrettyString() + "\n");
        }
        baseline = read(BASELINE);
    }

    @Test
    void theProviderRingHasOnlyGained() throws IOException {
        assertThat(breaches(baseline, read(BUILT))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | /paths                                                | /v1/memories/recall | null
            true  | /paths/~1v1~1memories/post/responses                  | 202        | null
            true  | /paths/~1v1~1memories/get/parameters/0                | required   | true
            true  | /components/schemas/Memory/properties                 | text       | null
            true  | /components/schemas/Memory/properties/text            | type       | 'integer'
            true  | /components/schemas/Memory/properties/text            | nullable   | true
            true  | /components/schemas/Memory                            | required   | ['text']
            true  | /components/schemas/RecallRequest                     | required   | ['query', 'k']
            true  | /components/schemas/RecallRequest/properties/query    | maxLength  | 5
            true  | /components/schemas/Kind                              | enum       | ['memory']
            false | /paths                                                | /v1/new    | {'get': {'parameters': [{'in': 'query', 'name': 'q', 'required': true}]}}
            false | /components/schemas/RecallRequest/properties          | new        | {'type': 'string', 'maxLength': 5}
            false | /components/schemas/Memory/properties                 | new        | {'type': 'string'}
            false | /components/schemas/Memory/properties/text            | description | 'Other words.'
            """)
    void aChangeIsToldFromAnAddition(boolean breaks, String pointer, String name, String value) {
        JsonNode changed = baseline.deepCopy();
        ObjectNode parent = (ObjectNode) changed.requiredAt(pointer);
        if (value.equals("null")) {
            assertThat(parent.remove(name)).isNotNull();
        } else {
            parent.set(name, Client.json(value));
        }

        assertThat(breaches(baseline, changed).isEmpty()).isNotEqualTo(breaks);
    }

    /** Whatever was said must still be said, and a new thing may be said only of a new part. */
    private static List<String> breaches(JsonNode older, JsonNode newer) {
        Map<String, Set<String>> before = facts(older);
        Map<String, Set<String>> after = facts(newer);
        List<String> breaches = new ArrayList<>();
        before.forEach((part, said) -> {
            Set<String> now = after.getOrDefault(part, Set.of());
            said.stream().filter(fact -> !now.contains(fact)).forEach(fact -> breaches.add(part + " lost " + fact));
            now.stream()
                    .filter(fact -> !said.contains(fact) && !fact.startsWith("enum "))
                    .filter(fact -> !(fact.startsWith("required ") && part.contains(" responses ")))
                    .forEach(fact -> breaches.add(part + " gained " + fact));
        });
        return breaches;
    }

    /** What the document says of each part of {@code /v1}, with references followed. */
    private static Map<String, Set<String>> facts(JsonNode document) {
        Map<String, Set<String>> facts = new TreeMap<>();
        providerRing(document)
                .path("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry(
                        (method, operation) -> collect(method + " " + path, operation, document, facts)));
        return facts;
    }

    private static void collect(String part, JsonNode node, JsonNode document, Map<String, Set<String>> facts) {
        Set<String> said = facts.computeIfAbsent(part, any -> new TreeSet<>(Set.of("its place")));
        node.forEachEntry((name, value) -> {
            if (PROSE.contains(name) && !part.endsWith(" properties")) {
                return;
            }
            if (name.equals("$ref")) {
                collect(part, document.requiredAt(value.asText().substring(1)), document, facts);
            } else if (value.isObject()) {
                collect(part + " " + name, value, document, facts);
            } else if (name.equals("parameters")) {
                value.forEach(parameter -> {
                    collect(part + " parameter " + parameter.path("name").asText(), parameter, document, facts);
                    if (parameter.path("required").asBoolean()) {
                        said.add("required " + parameter.path("name").asText());
                    }
                });
            } else if (name.endsWith("Of")) {
                IntStream.range(0, value.size())
                        .forEach(i -> collect(part + " " + name + i, value.get(i), document, facts));
            } else {
                (value.isArray() ? value.valueStream() : Stream.of(value)).forEach(each -> said.add(name + " " + each));
            }
        });
    }

    /** The routes of {@code /v1}, and the schemas that they use. */
    private static ObjectNode providerRing(JsonNode document) {
        ObjectNode ring = Client.JSON.createObjectNode().set("openapi", document.path("openapi"));
        document.path("paths")
                .propertyStream()
                .filter(path -> path.getKey().startsWith("/v1/"))
                .forEach(path -> ring.withObjectProperty("paths").set(path.getKey(), path.getValue()));
        for (int size = -1; size != ring.findValues("$ref").size(); ) {
            List<String> references = ring.findValuesAsText("$ref");
            size = references.size();
            references.stream()
                    .map(reference -> JsonPointer.compile(reference.substring(1)))
                    .forEach(pointer -> ring.withObject(pointer.head())
                            .set(pointer.last().getMatchingProperty(), document.requiredAt(pointer)));
        }
        return ring;
    }

    private static JsonNode read(Path file) throws IOException {
        return Client.JSON.readTree(file.toFile());
    }
}
