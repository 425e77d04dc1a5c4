package dev.heartwood.store;

import dev.heartwood.json.Json;
import dev.heartwood.problem.Code;

/** How much of each thing a tenant may keep. Every method locks the tenant's chain. */
public enum Quota {
    MEMORIES(100_000_000L),
    WORKAREAS(10_000_000L),
    KEYS(1_000_000L),
    ATTACHMENT_BYTES(1L << 40);

    private final long byDefault;

    Quota(long byDefault) {
        this.byDefault = byDefault;
    }

    public long used(Tx tx) {
        return tx.chain().tally(Json.name(this)).orElse(0L);
    }

    public long limit(Tx tx) {
        return tx.chain().tally(limitName()).orElse(byDefault);
    }

    public void setLimit(Tx tx, long limit) {
        tx.chain().setTally(limitName(), limit);
    }

    public void take(Tx tx, long amount) {
        long used = used(tx) + amount;
        if (used > limit(tx)) {
            throw Code.QUOTA.refusal("This would pass the tenant's quota of " + limit(tx) + " "
                    + Json.name(this).replace('_', ' ') + ". Remove some, or ask the operator to raise it.");
        }
        tx.chain().setTally(Json.name(this), used);
    }

    public void release(Tx tx, long amount) {
        tx.chain().setTally(Json.name(this), used(tx) - amount);
    }

    private String limitName() {
        return "max_" + Json.name(this);
    }
}
