package dev.heartwood.tenant;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Grant;
import dev.heartwood.access.Key;
import dev.heartwood.access.KeyRequest;
import dev.heartwood.access.Role;
import dev.heartwood.access.Tokens;
import dev.heartwood.access.Verb;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.idempotency.Answer;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.idempotency.Receipts;
import dev.heartwood.idempotency.Replay;
import dev.heartwood.store.Actor;
import dev.heartwood.store.Page;
import dev.heartwood.store.Paging;
import dev.heartwood.store.Sql;
import dev.heartwood.store.TenantId;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import dev.heartwood.workarea.Workareas;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

@Singleton
public class Tenants {
    private static final String LIST = "tenants";

    private final Transactions transactions;

    @Inject
    Tenants(Transactions transactions) {
        this.transactions = transactions;
    }

    public Answer<Tenant> create(Caller operator, NewTenant request, Optional<IdempotencyKey> key) {
        Access.require(operator, Verb.OPERATE);
        return transactions.call(TenantId.SYSTEM, tx -> {
            Replay<Tenant, TenantId> replay = new Replay<>(
                    "create tenant",
                    TenantId.class,
                    Tenant::tenantId,
                    id -> tx.find(DirectoryRow.class, id).orElseThrow().view(Optional.empty()));
            return Receipts.once(
                    tx, operator.keyId(), key, request, replay, () -> found(tx, operator.actor(), request.name()));
        });
    }

    public Page<Tenant> list(Caller operator, Paging paging) {
        Access.require(operator, Verb.OPERATE);
        return transactions.call(
                TenantId.SYSTEM,
                tx -> paging.oldestFirst(
                        tx,
                        LIST,
                        DirectoryRow.class,
                        Sql.of("select * from tenant_directory where tenant_id = ?", tx.tenant()),
                        row -> row.view(Optional.empty())));
    }

    /** Every tenant but the system's, for the server's own upkeep. */
    public List<TenantId> all() {
        return transactions
                .call(
                        TenantId.SYSTEM,
                        tx -> tx.values(
                                UUID.class, Sql.of("select id from tenant_directory where tenant_id = ?", tx.tenant())))
                .stream()
                .map(TenantId::new)
                .toList();
    }

    private static Tenant found(Tx system, Actor operator, String name) {
        TenantId id = new TenantId(UUID.randomUUID());
        Key admin = system.found(id, tx -> {
            WorkareaId root = Workareas.plantRoot(tx, operator);
            return Tokens.mint(
                    tx, operator, KeyRequest.founding(Role.ADMIN), List.of(new Grant(Role.ADMIN, root, List.of())));
        });
        DirectoryRow row =
                new DirectoryRow(system, id, name, admin.grants().get(0).workareaId());
        system.create(row, operator, "tenant.created", Map.of());
        return row.view(admin.token());
    }
}
