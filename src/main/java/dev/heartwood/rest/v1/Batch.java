package dev.heartwood.rest.v1;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.json.Untrusted;
import dev.heartwood.memory.BatchItem;
import dev.heartwood.memory.Submission;
import dev.heartwood.problem.Outcome;
import dev.heartwood.problem.Require;
import dev.heartwood.rest.Items;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record Batch(
        @Schema(required = true, minItems = 1, maxItems = 1000, type = SchemaType.ARRAY, implementation = Object.class)
        @JsonSetter(contentNulls = Nulls.SET)
        List<JsonNode> items) {
    public Batch {
        items = Require.batch("items", items);
    }

    List<Outcome<BatchItem>> read() {
        return Items.read(items, item -> {
            Optional<IdempotencyKey> key = IdempotencyKey.takeFrom(item);
            return new BatchItem(Untrusted.bind(item, Submission.class), key);
        });
    }
}
