package dev.heartwood.server;

import dev.heartwood.store.TenantId;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** One kind of background work, and when each tenant is next due for it. Tenants take turns. */
final class Chore {
    private static final Duration RETRY = Duration.ofSeconds(10);

    private final Function<TenantId, Optional<Instant>> work;
    private final Clock clock;
    private final Map<TenantId, Instant> due = new ConcurrentHashMap<>();

    /** {@code work} does a bounded share, and returns when there will be more, if it knows. */
    Chore(Clock clock, Function<TenantId, Optional<Instant>> work) {
        this.clock = clock;
        this.work = work;
    }

    void wake(TenantId tenant) {
        schedule(tenant, Instant.MIN);
    }

    /** Gives each tenant that is due one turn, and returns whether any has more to do at once. */
    boolean giveTurns() {
        boolean more = false;
        for (Map.Entry<TenantId, Instant> turn : Map.copyOf(due).entrySet()) {
            if (!turn.getValue().isAfter(clock.instant())) {
                due.remove(turn.getKey());
                Optional<Instant> again = Upkeep.attempt(() -> work.apply(turn.getKey()))
                        .orElseGet(() -> Optional.of(clock.instant().plus(RETRY)));
                again.ifPresent(time -> schedule(turn.getKey(), time));
                more |= again.filter(clock.instant()::isAfter).isPresent();
            }
        }
        return more;
    }

    private void schedule(TenantId tenant, Instant time) {
        due.merge(tenant, time, BinaryOperator.minBy(Comparator.naturalOrder()));
    }
}
