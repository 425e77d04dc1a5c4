package dev.heartwood.rest.v2;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.json.Untrusted;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.problem.Outcome;
import dev.heartwood.problem.Problem;
import dev.heartwood.problem.Require;
import dev.heartwood.rest.Items;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record VocabularyBatch(
        @Schema(
                required = true,
                minItems = 1,
                maxItems = 1000,
                type = SchemaType.ARRAY,
                implementation = Object.class,
                description = "Each as the route for one takes it.")
        @JsonSetter(contentNulls = Nulls.SET)
        List<JsonNode> items) {
    public VocabularyBatch {
        items = Require.batch("items", items);
    }

    <T> List<Outcome<T>> read(Class<T> type) {
        return Items.read(items, item -> Untrusted.bind(item, type));
    }

    @Schema(description = "One item for each, in order.")
    public record VocabularyResults(List<VocabularyResult> items) {}

    @Schema(
            description =
                    "Either `artifact_id` or `error`. If nothing `changed`, the id is of the version that says the same.")
    public record VocabularyResult(Optional<ArtifactId> artifactId, boolean changed, Optional<Problem> error) {}
}
