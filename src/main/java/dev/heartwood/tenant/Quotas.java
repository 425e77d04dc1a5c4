package dev.heartwood.tenant;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Role;
import dev.heartwood.access.Verb;
import dev.heartwood.json.Json;
import dev.heartwood.problem.Refusal;
import dev.heartwood.store.Quota;
import dev.heartwood.store.TenantId;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** The operator sets a tenant's quotas, and its admin can see them. */
@Singleton
public class Quotas {
    private final Transactions transactions;

    public record Usage(Quota quota, long used, long limit) {}

    public record QuotaList(List<Usage> items) {}

    @Schema(description = "Sets the limits given. One below what is used removes nothing.")
    public record QuotaChange(
            Optional<Long> memories, Optional<Long> workareas, Optional<Long> keys, Optional<Long> attachmentBytes) {
        Optional<Long> of(Quota quota) {
            return switch (quota) {
                case MEMORIES -> memories;
                case WORKAREAS -> workareas;
                case KEYS -> keys;
                case ATTACHMENT_BYTES -> attachmentBytes;
            };
        }
    }

    @Inject
    Quotas(Transactions transactions) {
        this.transactions = transactions;
    }

    public static List<Usage> usage(Tx tx) {
        return Stream.of(Quota.values())
                .map(quota -> new Usage(quota, quota.used(tx), quota.limit(tx)))
                .toList();
    }

    /** For the operator, or an admin of that whole tenant. */
    public QuotaList get(Caller caller, TenantId tenant) {
        if (caller.roles().contains(Role.OPERATOR)) {
            return transactions.call(existing(caller, tenant), tx -> new QuotaList(usage(tx)));
        }
        return transactions.call(caller.tenant(), tx -> {
            Access.requireRoot(tx, caller);
            if (!tenant.equals(caller.tenant())) {
                throw Refusal.notFound("tenant");
            }
            return new QuotaList(usage(tx));
        });
    }

    public QuotaList set(Caller operator, TenantId tenant, QuotaChange change) {
        return transactions.call(existing(operator, tenant), tx -> {
            for (Quota quota : Quota.values()) {
                change.of(quota).ifPresent(limit -> {
                    if (limit < 0) {
                        throw Refusal.invalid(Json.name(quota), "must not be negative.");
                    }
                    quota.setLimit(tx, limit);
                });
            }
            tx.record(operator.actor(), "quotas.set", tenant, Map.of("limits", change));
            return new QuotaList(usage(tx));
        });
    }

    private TenantId existing(Caller operator, TenantId tenant) {
        Access.require(operator, Verb.OPERATE);
        return transactions
                .call(TenantId.SYSTEM, tx -> tx.find(DirectoryRow.class, tenant))
                .map(row -> tenant)
                .orElseThrow(() -> Refusal.notFound("tenant"));
    }
}
