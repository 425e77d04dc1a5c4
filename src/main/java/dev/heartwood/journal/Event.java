package dev.heartwood.journal;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/**
 * One change of state. Its facts are ids, constants, times and keyed digests, never free text, so that erasing a
 * record leaves the chain whole.
 *
 * @param actor a keyed digest of the principal's name
 */
public record Event(String type, String actor, Optional<UUID> keyId, UUID subject, Map<String, ?> facts) {
    public Event {
        facts = Collections.unmodifiableMap(new TreeMap<>(facts));
    }
}
