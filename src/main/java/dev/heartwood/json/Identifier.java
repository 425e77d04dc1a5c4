package dev.heartwood.json;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.UUID;

/** A typed id, which JSON shows as its UUID. */
public interface Identifier {
    @JsonValue
    UUID value();
}
