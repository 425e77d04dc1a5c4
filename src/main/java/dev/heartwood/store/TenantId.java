package dev.heartwood.store;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.heartwood.json.Identifier;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(type = SchemaType.STRING, format = "uuid")
public record TenantId(@Override UUID value) implements Identifier {
    /** Holds the operator's key and the directory of tenants, and no content. */
    public static final TenantId SYSTEM = new TenantId(new UUID(0, 0));

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public TenantId {}
}
