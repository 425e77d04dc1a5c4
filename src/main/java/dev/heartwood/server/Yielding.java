package dev.heartwood.server;

import dev.heartwood.store.TenantId;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import javax.management.JMException;

/**
 * Work that nobody waits for, which rests while the processors are busy. Java's thread priorities do nothing on Linux,
 * so it notices for itself: the machine was full during a turn, and the turn got only a part of a processor.
 */
final class Yielding implements Function<TenantId, Optional<Instant>> {
    private static final double FULL = 0.9;
    private static final double CROWDED = 1.5;
    private static final int REST_FOR_WORK = 9;
    private static final Duration LONGEST_REST = Duration.ofSeconds(5);

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final Clock clock;
    private final Function<TenantId, Optional<Instant>> work;
    private Instant rested = Instant.MIN;

    Yielding(Clock clock, Function<TenantId, Optional<Instant>> work) {
        this.clock = clock;
        this.work = work;
    }

    @Override
    public Optional<Instant> apply(TenantId tenant) {
        if (clock.instant().isBefore(rested)) {
            return Optional.of(rested);
        }
        loadSinceLastAsked();
        long started = System.nanoTime();
        long usedBefore = threads.getCurrentThreadCpuTime();
        Optional<Instant> again = work.apply(tenant);
        long used = threads.getCurrentThreadCpuTime() - usedBefore;
        if (again.isPresent() && System.nanoTime() - started > CROWDED * used && loadSinceLastAsked() > FULL) {
            rested = clock.instant().plusNanos(Math.min(LONGEST_REST.toNanos(), REST_FOR_WORK * used));
        }
        return again;
    }

    /** Through JMX, because not every server shows an application the JDK's own interface for it. */
    private static double loadSinceLastAsked() {
        try {
            return (Double) ManagementFactory.getPlatformMBeanServer()
                    .getAttribute(ManagementFactory.getOperatingSystemMXBean().getObjectName(), "CpuLoad");
        } catch (JMException e) {
            throw new IllegalStateException(e);
        }
    }
}
