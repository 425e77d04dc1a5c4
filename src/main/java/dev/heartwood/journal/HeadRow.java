package dev.heartwood.journal;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.UUID;

@Entity
@Table(name = "journal_head")
class HeadRow {
    @Id
    @Column(name = "tenant_id")
    UUID tenantId;

    long seq;
    String hash;
    String tallies;

    protected HeadRow() {}

    HeadRow(UUID tenantId) {
        this.tenantId = tenantId;
        this.hash = Chain.BEFORE_FIRST;
        this.tallies = "{}";
    }
}
