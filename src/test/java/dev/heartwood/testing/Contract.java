package dev.heartwood.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.oas.OpenApi30;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The served OpenAPI document. Every exchange in the suite is checked against it. */
public final class Contract {
    private static final JsonSchemaFactory FACTORY = JsonSchemaFactory.getInstance(
            SpecVersion.VersionFlag.V4,
            builder -> builder.metaSchema(OpenApi30.getInstance())
                    .defaultMetaSchemaIri(OpenApi30.getInstance().getIri()));

    private final JsonNode document;
    private final Map<JsonNode, JsonSchema> schemas = new ConcurrentHashMap<>();

    public record Route(String method, String path, JsonNode operation) {}

    /** Closes every object, so that a field which the document leaves out is an error too. */
    Contract(JsonNode served) {
        document = served.deepCopy();
        document.at("/components/schemas").forEach(schema -> {
            if (schema.has("properties")) {
                ((ObjectNode) schema).put("additionalProperties", false);
            }
        });
    }

    public List<Route> routes() {
        return document.path("paths")
                .propertyStream()
                .flatMap(path -> path.getValue()
                        .propertyStream()
                        .map(method ->
                                new Route(method.getKey().toUpperCase(Locale.ROOT), path.getKey(), method.getValue())))
                .toList();
    }

    public JsonNode resolve(JsonNode schema) {
        return schema.has("$ref") ? document.at(schema.path("$ref").asText().substring(1)) : schema;
    }

    public List<String> violations(JsonNode schema, JsonNode value) {
        return schemas
                .computeIfAbsent(
                        schema,
                        reference -> FACTORY.getSchema(
                                reference.<ObjectNode>deepCopy().set("components", document.path("components")),
                                SchemaValidatorsConfig.builder()
                                        .formatAssertionsEnabled(true)
                                        .nullableKeywordEnabled(true)
                                        .build()))
                .validate(value)
                .stream()
                .map(Object::toString)
                .toList();
    }

    void check(String method, String path, Optional<JsonNode> request, Reply reply) {
        String type =
                reply.response().headers().firstValue("Content-Type").orElse("").replaceAll(";.*", "");
        String status = reply.status() < 400 ? Integer.toString(reply.status()) : "default";
        // A refusal looks the same on a route that does not exist.
        Route route = routes().stream()
                .filter(candidate -> reply.status() >= 400
                        || (candidate.method().equals(method)
                                && path.replaceAll("[?].*", "")
                                        .matches(candidate
                                                .path()
                                                .replace("{name}", ".+")
                                                .replaceAll("[{]\\w+}", "[^/]+"))))
                .findFirst()
                .orElseThrow(() -> new AssertionError(method + " " + path + " is not in the document"));
        JsonNode schema = route.operation()
                .path("responses")
                .path(status)
                .path("content")
                .path(type)
                .path("schema");
        assertThat(schema.isObject())
                .as(
                        "%s %s documents %s as %s: %s",
                        method, path, reply.status(), type, reply.response().body())
                .isTrue();
        assertThat(violations(schema, reply.body()))
                .as("%s %s: %s", method, path, reply.body())
                .isEmpty();
        if (reply.status() >= 400) {
            assertThat(reply.body().path("status").asInt()).isEqualTo(reply.status());
            assertThat(reply.response().headers().firstValue("X-Request-Id"))
                    .contains(reply.body().path("request_id").asText());
        } else if (request.isPresent() && reply.body().findValue("error") == null) {
            assertThat(violations(route.operation().at("/requestBody/content/application~1json/schema"), request.get()))
                    .as("the request to %s", path)
                    .isEmpty();
        }
    }
}
