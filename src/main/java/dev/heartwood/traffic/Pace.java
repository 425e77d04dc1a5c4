package dev.heartwood.traffic;

import dev.heartwood.problem.Require;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * How long a thread may still wait for its client, in one direction. Waiting spends that time, and bytes earn it back. The
 * servlet API has no timeout for a blocking read or write, so a thread that is late is interrupted. Its non-blocking
 * reads are no way out: Payara's lose or mix up about one request in a thousand.
 */
final class Pace {
    static final Duration PATIENCE = Duration.ofSeconds(15);
    static final int BYTES_A_SECOND = 16 * Require.KIB;

    private final Thread thread = Thread.currentThread();
    private long nanosLeft;
    private long waitingSince;
    private boolean waiting;
    private boolean late;

    interface Transfer {
        /** Returns how many bytes it moved, or -1 at the end of the body. */
        int run() throws IOException;
    }

    static final class TooSlow extends IOException {}

    Pace(Duration atFirst) {
        nanosLeft = atFirst.toNanos();
    }

    int await(Transfer transfer) throws IOException {
        begin();
        int moved = 0;
        try {
            moved = transfer.run();
        } catch (IOException | RuntimeException e) {
            if (!isLate()) {
                throw e;
            }
        } finally {
            end(Math.max(0, moved));
        }
        if (isLate()) {
            throw new TooSlow();
        }
        return moved;
    }

    synchronized void interruptIfLate() {
        if (waiting && System.nanoTime() - waitingSince > nanosLeft) {
            late = true;
            thread.interrupt();
        }
    }

    private synchronized boolean isLate() {
        return late;
    }

    private synchronized void begin() throws TooSlow {
        if (late) {
            throw new TooSlow();
        }
        waiting = true;
        waitingSince = System.nanoTime();
    }

    /** No interrupt outlives the wait, since one would close whatever file the thread used next. */
    private synchronized void end(int bytes) {
        waiting = false;
        long earned = TimeUnit.SECONDS.toNanos(bytes) / BYTES_A_SECOND;
        nanosLeft = Math.min(PATIENCE.toNanos(), nanosLeft - (System.nanoTime() - waitingSince) + earned);
        if (late) {
            Thread.interrupted();
        }
    }
}
