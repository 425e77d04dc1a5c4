package dev.heartwood.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heartwood.access.Caller;
import dev.heartwood.access.KeyId;
import dev.heartwood.memory.Audience;
import dev.heartwood.memory.SimulationId;
import dev.heartwood.store.JournalledRow;
import dev.heartwood.store.Tx;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "simulation")
class SimulationRow extends JournalledRow {
    private static final String PURPOSE = "simulation";

    private String creator;
    private byte[] label;

    @Column(name = "ended_at")
    private @Nullable Timestamp endedAt;

    protected SimulationRow() {}

    SimulationRow(Tx tx, Caller creator, String label) {
        super(tx, UUID.randomUUID());
        this.creator = creator.principal();
        this.label = tx.keys().seal(PURPOSE, id(), label.getBytes(UTF_8));
    }

    SimulationId simulationId() {
        return new SimulationId(id());
    }

    String creator() {
        return creator;
    }

    void requireRunning() {
        if (endedAt != null) {
            throw Audience.ended();
        }
    }

    void end(Instant now) {
        endedAt = Timestamp.from(now);
    }

    Simulation view(Tx tx, List<KeyId> audience) {
        return new Simulation(
                simulationId(),
                label.length == 0 ? "erased" : new String(tx.keys().open(PURPOSE, id(), label), UTF_8),
                creator,
                audience,
                createdAt(),
                Optional.ofNullable(endedAt).map(Timestamp::toInstant));
    }
}
