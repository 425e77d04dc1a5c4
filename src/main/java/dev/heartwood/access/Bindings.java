package dev.heartwood.access;

import dev.heartwood.idempotency.Answer;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.idempotency.Receipts;
import dev.heartwood.idempotency.Replay;
import dev.heartwood.problem.Code;
import dev.heartwood.problem.Refusal;
import dev.heartwood.store.Page;
import dev.heartwood.store.Paging;
import dev.heartwood.store.Quota;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Making, listing and lifting identity bindings, under the rules for a person's key. A denial also cuts into what
 * other admins have granted, so only an admin of the whole tenant makes or lifts one.
 */
@Singleton
public class Bindings {
    private static final String LIST = "identity bindings";

    private final Transactions transactions;

    @Inject
    Bindings(Transactions transactions) {
        this.transactions = transactions;
    }

    public Answer<Binding> bind(Caller admin, BindingRequest request, Optional<IdempotencyKey> key) {
        Access.require(admin, Verb.ADMINISTER);
        Delegation.requireHuman(admin);
        return transactions.call(admin.tenant(), tx -> {
            Replay<Binding, BindingId> replay = new Replay<>(
                    "bind identity",
                    BindingId.class,
                    Binding::bindingId,
                    id -> managed(tx, admin, id).view());
            return Receipts.once(tx, admin.keyId(), key, request, replay, () -> create(tx, admin, request));
        });
    }

    /** Those that the admin manages and that are not lifted, oldest first. */
    public Page<Binding> list(Caller admin, Paging paging) {
        Access.require(admin, Verb.ADMINISTER);
        return transactions.call(
                admin.tenant(),
                tx -> Delegation.page(
                        tx,
                        paging,
                        LIST,
                        BindingRow.class,
                        Sql.of("select * from identity_binding where tenant_id = ? and lifted_at is null", tx.tenant()),
                        rows -> managedBy(tx, admin, rows),
                        BindingRow::view));
    }

    /** Lifting a lifted binding changes nothing. */
    public Binding lift(Caller admin, BindingId id, Removal removal) {
        Access.require(admin, Verb.ADMINISTER);
        return transactions.callOrRehearse(admin.tenant(), removal.dryRun(), tx -> {
            tx.chain().lock();
            BindingRow binding = managed(tx, admin, id);
            if (!binding.standing().denials().isEmpty()) {
                Delegation.requireHuman(admin);
            }
            if (binding.view().liftedAt().isEmpty()) {
                binding.lift(tx.now());
                Quota.KEYS.release(tx, 1);
                tx.record(admin.actor(), "binding.lifted", id, Map.of(), removal.reason());
            }
            return binding.view();
        });
    }

    /** The issuers that the operator has assigned to the tenant. */
    static List<String> issuers(Tx tx) {
        return tx.values(
                String.class,
                Sql.of(
                        "select distinct issuer from issuer_assignment where tenant_id = ? and lifted_at is null",
                        tx.tenant()));
    }

    private static Binding create(Tx tx, Caller admin, BindingRequest request) {
        // The subject's first request, or another binding, must not name it meanwhile.
        tx.chain().lock();
        Keys.requireFuture(tx, request.expiresAt());
        request.asKey().ifPresent(key -> Delegation.requireNotOutliving(admin, key.roles(), request.expiresAt()));
        List<Grant> grants =
                request.asKey().map(key -> Delegation.grantsOf(tx, admin, key)).orElse(List.of());
        if (!request.denials().isEmpty()) {
            Access.requireRoot(tx, admin);
            request.denials().forEach(denied -> Access.require(tx, admin, Verb.ADMINISTER, denied));
        }
        String issuer = issuer(tx, request);
        request.principal()
                .ifPresent(name ->
                        requireMayName(tx, admin, issuer, request.subject().orElseThrow(), name));
        Person.requireGroupsUsable(issuer, request.group());
        BindingRow row = new BindingRow(tx, issuer, request, grants);
        Quota.KEYS.take(tx, 1);
        tx.create(
                row,
                admin.actor(),
                "binding.made",
                Map.of(
                        "issuer", tx.keys().digest("issuer", issuer),
                        "subject", request.subject().map(name -> tx.keys().digest("subject", name)),
                        "group", request.group().map(name -> tx.keys().digest("group", name)),
                        "principal", request.principal().map(name -> tx.keys().digest("principal", name)),
                        "issuance", row.issuance(),
                        "standing", row.standing()));
        return row.view();
    }

    /** The name holds wherever the person has access, and whoever shares it reads their held text. */
    private static void requireMayName(Tx tx, Caller admin, String issuer, String subject, String wanted) {
        Optional<String> present = Principals.of(tx, issuer, subject);
        if (!present.equals(Optional.of(wanted))) {
            Access.requireRoot(tx, admin);
            if (present.isPresent()) {
                throw Code.STATE_CONFLICT.refusal("That subject is the principal `" + present.get()
                        + "`. Under a second name it could approve its own work, so use that one, for its keys too.");
            }
        }
    }

    private static String issuer(Tx tx, BindingRequest request) {
        List<String> assigned = issuers(tx);
        return request.issuer()
                .or(() -> assigned.stream().filter(only -> assigned.size() == 1).findFirst())
                .filter(assigned::contains)
                .orElseThrow(() -> Refusal.invalid(
                        "issuer",
                        assigned.isEmpty()
                                ? "must be assigned to this tenant, which has none. Ask the operator to assign one."
                                : "must be one that is assigned to this tenant: " + String.join(", ", assigned) + "."));
    }

    private static BindingRow managed(Tx tx, Caller admin, BindingId id) {
        return tx.find(BindingRow.class, id)
                .filter(row -> managedBy(tx, admin, List.of(row)).test(row))
                .orElseThrow(() -> Refusal.notFound("binding"));
    }

    private static Predicate<BindingRow> managedBy(Tx tx, Caller admin, List<BindingRow> rows) {
        boolean root = Access.rootGovernedBy(tx, admin).isPresent();
        return Delegation.managedBy(tx, admin, rows, row -> row.standing().grants())
                .and(row -> root || row.standing().denials().isEmpty());
    }
}
