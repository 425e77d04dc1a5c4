package dev.heartwood.memory;

import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** A submission that has passed the scan, with what it cites resolved. */
public record Examined(Content content, Set<UUID> uploads, Optional<SimulationId> simulation) {}
