package dev.heartwood.idempotency;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.json.Untrusted;
import dev.heartwood.problem.Require;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(type = SchemaType.STRING, maxLength = 256)
public record IdempotencyKey(@JsonValue String value) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public IdempotencyKey {
        value = Require.label("Idempotency-Key", value);
    }

    /** Takes the key out of a batch item or a tool's arguments. */
    public static Optional<IdempotencyKey> takeFrom(ObjectNode object) {
        return Untrusted.take(object, "idempotency_key", String.class)
                .map(text -> new IdempotencyKey(Require.label("idempotency_key", text)));
    }
}
