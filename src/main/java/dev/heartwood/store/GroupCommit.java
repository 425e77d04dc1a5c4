package dev.heartwood.store;

import dev.heartwood.problem.Outcome;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.IntFunction;

/**
 * Lets a tenant's simultaneous writes share one transaction, and so one hold of the chain's lock and one flush to disk.
 * Each is answered after the commit.
 */
public final class GroupCommit<I, O> {
    private final Transactions transactions;
    private final BiFunction<Tx, List<I>, List<Outcome<O>>> work;
    private final Groups<TenantId, I, O> groups = new Groups<>(this::run);

    /** {@code work} gives an outcome for each item. If it throws instead, each item is tried again by itself. */
    public GroupCommit(Transactions transactions, BiFunction<Tx, List<I>, List<Outcome<O>>> work) {
        this.transactions = transactions;
        this.work = work;
    }

    public O call(TenantId tenant, I item) {
        return groups.call(tenant, item);
    }

    /** For an item that would hold the others up. */
    public O callAlone(TenantId tenant, I item) {
        return transactions
                .call(tenant, tx -> work.apply(tx, List.of(item)))
                .get(0)
                .orThrow();
    }

    private IntFunction<O> run(TenantId tenant, List<I> items) {
        AtomicBoolean committing = new AtomicBoolean();
        try {
            List<Outcome<O>> outcomes = transactions.call(tenant, tx -> {
                List<Outcome<O>> done = work.apply(tx, items);
                committing.set(true);
                return done;
            });
            return place -> outcomes.get(place).orThrow();
        } catch (RuntimeException failure) {
            // A commit that was cut off may have happened, so nothing in it can be repeated.
            if (committing.get() || items.size() == 1) {
                throw failure;
            }
            return place -> callAlone(tenant, items.get(place));
        }
    }
}
