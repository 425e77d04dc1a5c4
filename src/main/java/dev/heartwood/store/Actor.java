package dev.heartwood.store;

import java.util.Optional;
import java.util.UUID;

/** Whom the journal names for a change. */
public record Actor(String principal, Optional<UUID> keyId) {
    /** For what Heartwood does by itself. */
    public static final Actor SERVER = new Actor("(server)", Optional.empty());
}
