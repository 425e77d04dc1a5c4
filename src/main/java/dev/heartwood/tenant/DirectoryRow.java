package dev.heartwood.tenant;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.store.JournalledRow;
import dev.heartwood.store.TenantId;
import dev.heartwood.store.Tx;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.util.Optional;
import java.util.UUID;

/** The system tenant's note of another tenant. */
@Entity
@Table(name = "tenant_directory")
class DirectoryRow extends JournalledRow {
    private String name;

    @Column(name = "root_workarea_id")
    private UUID rootWorkareaId;

    protected DirectoryRow() {}

    DirectoryRow(Tx tx, TenantId member, String name, WorkareaId root) {
        super(tx, member.value());
        this.name = name;
        this.rootWorkareaId = root.value();
    }

    Tenant view(Optional<String> token) {
        return new Tenant(new TenantId(id()), name, new WorkareaId(rootWorkareaId), createdAt(), token);
    }
}
