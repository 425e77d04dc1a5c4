package dev.heartwood.simulation;

import dev.heartwood.access.KeyId;
import dev.heartwood.memory.SimulationId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A channel in which a few keys try changes. `audience` is shown to those who manage it.")
public record Simulation(
        SimulationId simulationId,
        String label,
        String creator,
        List<KeyId> audience,
        Instant createdAt,
        Optional<Instant> endedAt) {}
