package dev.heartwood.store;

import jakarta.persistence.Column;
import jakarta.persistence.MappedSuperclass;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.UUID;

/**
 * A row whose position is the number of the event that created it. Positions follow commit order, so a reader that
 * pages by them misses nothing. They also count what a caller may not see, so they never leave the server unsealed.
 */
@MappedSuperclass
public abstract class JournalledRow extends TenantRow {
    private long position;

    @Column(name = "created_at")
    @SuppressWarnings("NullAway.Init")
    private Timestamp createdAt;

    protected JournalledRow() {}

    protected JournalledRow(Tx tx, UUID id) {
        super(tx.tenant(), id);
        this.createdAt = Timestamp.from(tx.now());
    }

    public long position() {
        return position;
    }

    public Instant createdAt() {
        return createdAt.toInstant();
    }

    protected void placeAt(long seq) {
        position = seq;
    }
}
