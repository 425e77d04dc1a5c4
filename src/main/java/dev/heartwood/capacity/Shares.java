package dev.heartwood.capacity;

import dev.heartwood.problem.Code;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Divides a fixed amount of something among those who ask for it. An owner's limit is twice what would be left free, so
 * it falls as others arrive: one alone gets two thirds, and there is always room for a newcomer until they are very many.
 */
public final class Shares {
    private static final int RETRY_SECONDS = 1;

    private final String what;
    private final long total;
    private final Map<Object, Long> held = new HashMap<>();
    private final Set<Share> waiting = new LinkedHashSet<>();
    private long free;

    /** Closing it gives it back. */
    public final class Share implements AutoCloseable {
        private final List<?> owners;
        private final long amount;
        private final CountDownLatch granted = new CountDownLatch(1);

        private Share(List<?> owners, long amount) {
            this.owners = owners;
            this.amount = amount;
        }

        @Override
        public void close() {
            giveBack(this);
        }
    }

    /** {@code what} is for refusals, such as "database connections". */
    public Shares(String what, long total) {
        this.what = what;
        this.total = total;
        this.free = total;
    }

    /**
     * Refuses with 429 if the owners hold too much, and with 503 if others do. What the owners hold counts together, so
     * with a tenant and one of its keys as owners, that key leaves room for the tenant's others.
     */
    public Share take(List<?> owners, long amount, Duration patience) {
        Share share = new Share(owners, Math.min(amount, total));
        if (!grantOrQueue(share)) {
            try {
                if (share.granted.await(patience.toNanos(), TimeUnit.NANOSECONDS)) {
                    return share;
                }
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
            }
            refuseUnlessGranted(share);
        }
        return share;
    }

    private synchronized boolean grantOrQueue(Share share) {
        return grant(share) || !waiting.add(share);
    }

    private synchronized void refuseUnlessGranted(Share share) {
        if (waiting.remove(share)) {
            throw heldBy(share.owners) > 0
                    ? Code.RATE.refusal(
                            "This caller has its share of the server's " + what
                                    + " in use. Send fewer requests at once.",
                            RETRY_SECONDS)
                    : Code.UNAVAILABLE.refusal("The server has no " + what + " to spare. Try again shortly.");
        }
    }

    private synchronized void giveBack(Share share) {
        count(share.owners, -share.amount);
        waiting.removeIf(this::grant);
    }

    private boolean grant(Share share) {
        long left = free - share.amount;
        long already = heldBy(share.owners);
        if (left < 0 || (already > 0 && already + share.amount > 2 * left)) {
            return false;
        }
        count(share.owners, share.amount);
        share.granted.countDown();
        return true;
    }

    private long heldBy(List<?> owners) {
        return owners.stream().mapToLong(owner -> held.getOrDefault(owner, 0L)).sum();
    }

    private void count(List<?> owners, long change) {
        free -= change;
        owners.forEach(owner -> held.merge(owner, change, (before, more) -> before + more == 0 ? null : before + more));
    }
}
