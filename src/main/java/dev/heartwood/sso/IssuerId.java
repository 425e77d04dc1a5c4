package dev.heartwood.sso;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.heartwood.json.Identifier;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(type = SchemaType.STRING, format = "uuid")
public record IssuerId(@Override UUID value) implements Identifier {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public IssuerId {}

    static IssuerId of(String issuer) {
        return new IssuerId(UUID.nameUUIDFromBytes(issuer.getBytes(UTF_8)));
    }
}
