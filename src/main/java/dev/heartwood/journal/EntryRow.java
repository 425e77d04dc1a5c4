package dev.heartwood.journal;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Table;
import java.io.Serializable;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "journal_entry")
@IdClass(EntryRow.Key.class)
class EntryRow {
    @Id
    @Column(name = "tenant_id")
    UUID tenantId;

    @Id
    long seq;

    String entry;
    String hash;
    String type;
    UUID subject;
    String actor;

    @Column(name = "happened_at")
    Timestamp happenedAt;

    protected EntryRow() {}

    /** The entry that {@code head} has just moved on to. */
    EntryRow(HeadRow head, String entry, Event event, String actor, Instant at) {
        this.tenantId = head.tenantId;
        this.seq = head.seq;
        this.entry = entry;
        this.hash = head.hash;
        this.type = event.type();
        this.subject = event.subject();
        this.actor = actor;
        this.happenedAt = Timestamp.from(at);
    }

    public static final class Key implements Serializable {
        private @Nullable UUID tenantId;
        private long seq;

        public Key() {}

        Key(UUID tenantId, long seq) {
            this.tenantId = tenantId;
            this.seq = seq;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && Objects.equals(tenantId, key.tenantId) && seq == key.seq;
        }

        @Override
        public int hashCode() {
            return Objects.hash(tenantId, seq);
        }
    }
}
