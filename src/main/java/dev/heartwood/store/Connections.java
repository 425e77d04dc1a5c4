package dev.heartwood.store;

import dev.heartwood.capacity.Shares;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import org.eclipse.microprofile.config.Config;

/** Divides the pool, so that a tenant whose requests are slow or many leaves connections for the others. */
@Singleton
class Connections {
    /** As in web.xml. */
    private static final int POOL = 32;

    static final Duration PATIENCE = Duration.ofSeconds(10);
    static final Duration MOMENT = Duration.ofMillis(250);

    private final Shares transactions;
    private final Shares lookups;

    @Inject
    Connections(Config config) {
        int pool = config.getOptionalValue("heartwood.db.connections", Integer.class)
                .orElse(POOL);
        int forLookups = Math.max(1, pool / 8);
        lookups = new Shares("database connections", forLookups);
        transactions = new Shares("database connections", Math.max(1, pool - forLookups));
    }

    Shares.Share forTransaction(TenantId tenant, Duration patience) {
        return transactions.take(List.of(tenant), 1, patience);
    }

    /** Every request starts with one of these, before its tenant is known. */
    Shares.Share forLookup() {
        return lookups.take(List.of(), 1, PATIENCE);
    }
}
