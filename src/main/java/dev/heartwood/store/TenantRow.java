package dev.heartwood.store;

import jakarta.persistence.Column;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.MappedSuperclass;
import java.io.Serializable;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A row of a tenant table, keyed by {@code (tenant_id, id)}. */
@MappedSuperclass
@IdClass(TenantRow.Address.class)
@SuppressWarnings("NullAway.Init")
public abstract class TenantRow {
    @Id
    @Column(name = "tenant_id")
    private UUID tenantId;

    @Id
    private UUID id;

    protected TenantRow() {}

    protected TenantRow(TenantId tenant, UUID id) {
        this.tenantId = tenant.value();
        this.id = id;
    }

    public TenantId tenant() {
        return new TenantId(tenantId);
    }

    public UUID id() {
        return id;
    }

    public static final class Address implements Serializable {
        private @Nullable UUID tenantId;
        private @Nullable UUID id;

        public Address() {}

        Address(TenantId tenant, UUID id) {
            this.tenantId = tenant.value();
            this.id = id;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Address key && Objects.equals(tenantId, key.tenantId) && Objects.equals(id, key.id);
        }

        @Override
        public int hashCode() {
            return Objects.hash(tenantId, id);
        }
    }
}
