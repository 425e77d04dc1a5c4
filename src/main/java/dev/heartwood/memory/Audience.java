package dev.heartwood.memory;

import dev.heartwood.access.Caller;
import dev.heartwood.problem.Code;
import dev.heartwood.problem.Refusal;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.util.List;
import java.util.UUID;

/** Who sees a simulation's versions: the keys in its audience, within their own grants. */
public final class Audience {
    private Audience() {}

    /** On {@code memory_version v}: it is real, or of a simulation whose audience has the caller. */
    static Sql includes(Caller caller) {
        return Sql.of(
                "(v.simulation_id is null or exists (select from simulation_audience a where a.tenant_id = v.tenant_id and a.key_id = ? and a.simulation_id = v.simulation_id::uuid offset 0))",
                caller.keyId());
    }

    /** Those that have the caller and have not ended. */
    public static List<SimulationId> running(Tx tx, Caller caller) {
        return tx.values(UUID.class, select(tx, caller, Sql.of("s.ended_at is null"))).stream()
                .map(SimulationId::new)
                .toList();
    }

    static void requireRunning(Tx tx, Caller caller, SimulationId simulation) {
        if (!running(tx, caller).contains(simulation)) {
            throw tx.exists(select(tx, caller, Sql.of("s.id = ?", simulation)))
                    ? ended()
                    : Refusal.notFound("simulation");
        }
    }

    public static Refusal ended() {
        return Code.STATE_CONFLICT.refusal("That simulation has ended, and takes no more changes. Start another.");
    }

    /** Refuses a version whose simulation has ended. */
    public static void requireLive(Tx tx, Version version) {
        version.simulation()
                .filter(id -> tx.exists(Sql.of(
                        "select from simulation where tenant_id = ? and id = ? and ended_at is not null",
                        tx.tenant(),
                        id)))
                .ifPresent(id -> {
                    throw ended();
                });
    }

    private static Sql select(Tx tx, Caller caller, Sql condition) {
        return Sql.of("""
                select s.id from simulation_audience a, lateral (select * from simulation where tenant_id = a.tenant_id and id = a.simulation_id limit 1) s
                where a.tenant_id = ? and a.key_id = ? and ?
                """, tx.tenant(), caller.keyId(), condition);
    }
}
