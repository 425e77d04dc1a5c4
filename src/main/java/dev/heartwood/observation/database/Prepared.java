package dev.heartwood.observation.database;

import dev.heartwood.store.Tx;
import java.util.function.Function;
import java.util.function.Supplier;

/** Keeps the opening and sealing of an observation's records out of the chain's lock. */
public final class Prepared {
    private Prepared() {}

    /**
     * Reads, prepares a write, locks the chain and makes the write. If a second read then has another {@code revision},
     * the write is prepared again from that. So {@code prepare} must change nothing itself.
     */
    public static <S, T> T write(Tx tx, Supplier<S> read, Function<S, ?> revision, Function<S, Supplier<T>> prepare) {
        S before = read.get();
        Supplier<T> write = prepare.apply(before);
        tx.chain().lock();
        S now = read.get();
        return (revision.apply(now).equals(revision.apply(before)) ? write : prepare.apply(now)).get();
    }
}
