package dev.heartwood.capacity;

import dev.heartwood.problem.Code;
import dev.heartwood.problem.Require;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The heap that one request may fill. Whatever is about to load much says so first, and is refused if the tenant's other
 * requests have its share. Background work asks for nothing: it has few threads, and each works in bounded steps.
 */
public final class Heap implements AutoCloseable {
    /** What every request may load without asking. */
    public static final int FREE_BYTES = 32 * Require.KIB;

    private static final long WHOLE = Runtime.getRuntime().maxMemory();

    /** Bodies on their way have room of their own, so that a slow one keeps nobody from working. */
    private static final Shares ARRIVING = new Shares("memory", WHOLE / 8);

    private static final Shares WORKING = new Shares("memory", WHOLE / 2);
    private static final ThreadLocal<Heap> OF_REQUEST = new ThreadLocal<>();
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Text is held as it arrived, parsed, normalised, sealed and in the answer. */
    private static final int COPIES = 8;

    /** What a token of JSON costs in a tree. It can be two bytes long, and a body has at most a million. */
    private static final int TOKEN_BYTES = 100;

    private static final int MOST_TOKENS = 1_000_000;

    private final Reservation arriving;
    private final Reservation working;

    /** Stands for this thread's request until it is closed. */
    public Heap(Object tenant) {
        arriving = new Reservation(ARRIVING, tenant);
        working = new Reservation(WORKING, tenant);
        OF_REQUEST.set(this);
    }

    /**
     * For stored text, and the JSON tokens in it. It does not wait, because its transaction may hold what those ahead of
     * it are waiting for.
     */
    public static void reserveForText(long bytes, long tokens) {
        Heap heap = OF_REQUEST.get();
        long cost = COPIES * bytes + TOKEN_BYTES * tokens;
        if (heap != null && cost > COPIES * FREE_BYTES) {
            if (cost > WHOLE * 2 / 3) {
                throw Code.PAYLOAD_TOO_LARGE.refusal(
                        "The answer would not fit in this server's memory. Ask for less at a time, such as with a lower `limit`.");
            }
            heap.working.atLeast(cost, Duration.ZERO);
        }
    }

    public static void reserveForText(long bytes) {
        reserveForText(bytes, 0);
    }

    public void reserveToReceive(long bytes) {
        arriving.atLeast(bytes, PATIENCE);
    }

    public void reserveToParse(long bytes) {
        working.atLeast(COPIES * bytes + TOKEN_BYTES * Math.min(bytes / 2, MOST_TOKENS), PATIENCE);
        arriving.giveBack();
    }

    @Override
    public void close() {
        OF_REQUEST.remove();
        arriving.giveBack();
        working.giveBack();
    }

    /** Holds the most that it has been asked for, so the steps of a long job reuse it. */
    private static final class Reservation {
        private final Shares shares;
        private final List<Object> owner;
        private Optional<Shares.Share> share = Optional.empty();
        private long reserved;

        Reservation(Shares shares, Object tenant) {
            this.shares = shares;
            this.owner = List.of(tenant);
        }

        void atLeast(long bytes, Duration patience) {
            if (bytes > reserved) {
                giveBack();
                share = Optional.of(shares.take(owner, bytes, patience));
                reserved = bytes;
            }
        }

        void giveBack() {
            share.ifPresent(Shares.Share::close);
            share = Optional.empty();
            reserved = 0;
        }
    }
}
