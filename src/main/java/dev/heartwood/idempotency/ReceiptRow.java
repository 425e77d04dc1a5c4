package dev.heartwood.idempotency;

import dev.heartwood.store.TenantRow;
import dev.heartwood.store.Tx;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.sql.Timestamp;
import java.util.UUID;

@Entity
@Table(name = "receipt")
class ReceiptRow extends TenantRow {
    @Column(name = "request_digest")
    String requestDigest;

    String cites;
    byte[] sealed;

    @Column(name = "expires_at")
    Timestamp expiresAt;

    protected ReceiptRow() {}

    ReceiptRow(Tx tx, UUID id) {
        super(tx.tenant(), id);
        this.requestDigest = "";
        this.cites = "";
        this.sealed = new byte[0];
        this.expiresAt = Timestamp.from(tx.now());
    }
}
