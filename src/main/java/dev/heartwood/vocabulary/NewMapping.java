package dev.heartwood.vocabulary;

import dev.heartwood.json.Json;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "Relates a term of this vocabulary to one elsewhere, as SKOS does.")
public record NewMapping(
        String subject,
        Match predicate,

        @Schema(description = "Another vocabulary's term, or an IRI.")
        String object) {
    public enum Match {
        EXACT_MATCH,
        CLOSE_MATCH,
        BROAD_MATCH,
        NARROW_MATCH,
        RELATED_MATCH
    }

    public NewMapping {
        object = Require.name("object", object);
        if (!object.matches("[^\\s:]+:\\S+")) {
            throw Refusal.invalid("object", "must be a term as PREFIX:name, or an IRI.");
        }
    }

    String text() {
        return subject + " " + Json.name(predicate) + " " + object;
    }
}
