package dev.heartwood.server;

import dev.heartwood.access.Tree;
import dev.heartwood.memory.Versions;
import dev.heartwood.problem.Code;
import dev.heartwood.problem.Refusal;
import dev.heartwood.search.SearchIndex;
import dev.heartwood.store.Sql;
import dev.heartwood.store.TenantId;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import dev.heartwood.tenant.Tenants;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** What waits in each tenant, as numbers alone. */
@Singleton
public class Backlogs {
    private static final String COUNT_AND_AGE =
            "select count(*), coalesce(extract(epoch from now() - min(v.held_since)), 0)::bigint from ?";

    private final Transactions transactions;
    private final Tenants tenants;
    private final SearchIndex index;

    public record Backlog(TenantId tenant, long held, long oldestHeldSeconds, long unindexedEvents) {}

    @Inject
    Backlogs(Transactions transactions, Tenants tenants, SearchIndex index) {
        this.transactions = transactions;
        this.tenants = tenants;
        this.index = index;
    }

    public List<Backlog> all() {
        return tenants.all().stream()
                .flatMap(tenant -> unlessBusy(tenant).stream())
                .toList();
    }

    /** A tenant that has its whole share of connections in use is no outage, and must not hide the others. */
    private Optional<Backlog> unlessBusy(TenantId tenant) {
        try {
            return Optional.of(transactions.callUnlessBusy(tenant, this::measure));
        } catch (Refusal refusal) {
            if (refusal.problem().code().equals(Code.RATE.wireName())) {
                return Optional.empty();
            }
            throw refusal;
        }
    }

    private Backlog measure(Tx tx) {
        // What is private is meant to stay held, so it waits for nobody.
        Sql waiting = Versions.within(Tree.open(tx), Sql.of("v.state = 'held'"));
        Object[] held =
                tx.values(Object[].class, Sql.of(COUNT_AND_AGE, waiting)).get(0);
        return new Backlog(tx.tenant(), (Long) held[0], (Long) held[1], index.lag(tx));
    }
}
