package dev.heartwood.access;

import dev.heartwood.store.JournalledRow;
import dev.heartwood.store.Tx;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "ban")
class BanRow extends JournalledRow {
    private String principal;

    @Column(name = "lifted_at")
    private @Nullable Timestamp liftedAt;

    protected BanRow() {}

    BanRow(Tx tx, String principal) {
        super(tx, UUID.randomUUID());
        this.principal = principal;
    }

    void lift(Instant now) {
        liftedAt = Timestamp.from(now);
    }

    Ban view() {
        return new Ban(
                new BanId(id()),
                principal,
                createdAt(),
                Optional.ofNullable(liftedAt).map(Timestamp::toInstant));
    }
}
