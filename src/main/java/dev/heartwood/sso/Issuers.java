package dev.heartwood.sso;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Removal;
import dev.heartwood.access.Verb;
import dev.heartwood.json.Json;
import dev.heartwood.problem.Refusal;
import dev.heartwood.store.Sql;
import dev.heartwood.store.TenantId;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** The issuers that the operator trusts. The server contacts no other. */
@Singleton
public class Issuers {
    private static final String PURPOSE = "issuer";

    private final Transactions transactions;
    private final Providers providers;

    public record IssuerList(List<Issuer> items) {}

    @Inject
    Issuers(Transactions transactions, Providers providers) {
        this.transactions = transactions;
        this.providers = providers;
    }

    /** Reads the issuer's metadata first, so that a mistake shows now and not at somebody's sign-in. */
    public Issuer configure(Caller operator, IssuerSettings settings) {
        Access.require(operator, Verb.OPERATE);
        providers.check(settings);
        transactions.run(TenantId.SYSTEM, tx -> {
            tx.chain().lock();
            tx.execute(Sql.of(
                    "insert into issuer (tenant_id, id, settings) values (?, ?, ?) on conflict (tenant_id, id) do update set settings = excluded.settings",
                    tx.tenant(),
                    settings.id(),
                    tx.keys().seal(PURPOSE, settings.id().value(), Json.bytes(settings))));
            tx.record(
                    operator.actor(),
                    "issuer.configured",
                    settings.id(),
                    Map.of("settings", tx.keys().digest(PURPOSE, Json.text(settings))));
        });
        return settings.view();
    }

    public IssuerList list(Caller operator) {
        Access.require(operator, Verb.OPERATE);
        return new IssuerList(all());
    }

    /** Its assignments and bindings stay, and do nothing unless it is configured again. */
    public Issuer remove(Caller operator, IssuerId id, Removal removal) {
        Access.require(operator, Verb.OPERATE);
        return transactions.callOrRehearse(TenantId.SYSTEM, removal.dryRun(), tx -> {
            tx.chain().lock();
            IssuerSettings settings = find(tx, id).orElseThrow(() -> Refusal.notFound("issuer"));
            tx.execute(Sql.of("delete from issuer where tenant_id = ? and id = ?", tx.tenant(), id));
            tx.record(operator.actor(), "issuer.removed", id, Map.of(), removal.reason());
            return settings.view();
        });
    }

    /** For the documents that tell clients where to sign in. */
    public List<Issuer> all() {
        return transactions.call(
                TenantId.SYSTEM,
                tx -> select(tx, Sql.TRUE)
                        .map(IssuerSettings::view)
                        .sorted(Comparator.comparing(Issuer::issuer))
                        .toList());
    }

    Optional<IssuerSettings> named(String issuer) {
        return transactions
                .call(TenantId.SYSTEM, tx -> find(tx, IssuerId.of(issuer)))
                .filter(settings -> settings.issuer().equals(issuer));
    }

    static Optional<IssuerSettings> find(Tx tx, IssuerId id) {
        return select(tx, Sql.of("id = ?", id)).findFirst();
    }

    private static Stream<IssuerSettings> select(Tx tx, Sql condition) {
        return tx
                .values(
                        Object[].class,
                        Sql.of("select id, settings from issuer where tenant_id = ? and ?", tx.tenant(), condition))
                .stream()
                .map(row -> Json.read(tx.keys().open(PURPOSE, (UUID) row[0], (byte[]) row[1]), IssuerSettings.class));
    }
}
