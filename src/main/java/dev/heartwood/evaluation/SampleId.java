package dev.heartwood.evaluation;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.heartwood.json.Identifier;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(type = SchemaType.STRING, format = "uuid")
public record SampleId(@Override UUID value) implements Identifier {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public SampleId {}
}
