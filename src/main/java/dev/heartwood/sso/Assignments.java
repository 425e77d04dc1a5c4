package dev.heartwood.sso;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Person;
import dev.heartwood.access.Removal;
import dev.heartwood.access.Role;
import dev.heartwood.access.Tree;
import dev.heartwood.access.Verb;
import dev.heartwood.idempotency.Answer;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.idempotency.Receipts;
import dev.heartwood.idempotency.Replay;
import dev.heartwood.problem.Refusal;
import dev.heartwood.store.Page;
import dev.heartwood.store.Paging;
import dev.heartwood.store.Sql;
import dev.heartwood.store.TenantId;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;

/** The operator says whose people a tenant may bind. It goes in that tenant's journal, where its auditors see it. */
@Singleton
public class Assignments {
    private static final String LIST = "issuer assignments";

    private final Transactions transactions;
    private final Issuers issuers;

    @Inject
    Assignments(Transactions transactions, Issuers issuers) {
        this.transactions = transactions;
        this.issuers = issuers;
    }

    /** Assigning what is assigned changes nothing. */
    public Answer<Assignment> assign(
            Caller operator, TenantId tenant, NewAssignment request, Optional<IdempotencyKey> key) {
        Access.require(operator, Verb.OPERATE);
        if (!request.issuer().equals(Person.CONTAINER)
                && issuers.named(request.issuer()).isEmpty()) {
            throw Refusal.invalid("issuer", "must be `container`, or configured first with POST /v2/issuers.");
        }
        return transactions.call(tenant, tx -> {
            requireTenant(tx);
            Replay<Assignment, AssignmentId> replay = new Replay<>(
                    "assign issuer",
                    AssignmentId.class,
                    Assignment::assignmentId,
                    id -> find(tx, id).view());
            return Receipts.once(tx, operator.keyId(), key, request, replay, () -> {
                tx.chain().lock();
                return tx.rows(AssignmentRow.class, inForce(tx)).stream()
                        .map(AssignmentRow::view)
                        .filter(made -> request.equals(new NewAssignment(made.issuer(), made.group())))
                        .findFirst()
                        .orElseGet(() -> create(tx, operator, request));
            });
        });
    }

    /** For the operator, or an admin in that tenant. */
    public Page<Assignment> list(Caller caller, TenantId tenant, Paging paging) {
        if (!caller.roles().contains(Role.OPERATOR)) {
            Access.require(caller, Verb.ADMINISTER);
            if (!tenant.equals(caller.tenant())) {
                throw Refusal.notFound("tenant");
            }
        }
        return transactions.call(tenant, tx -> {
            requireTenant(tx);
            return paging.oldestFirst(tx, LIST, AssignmentRow.class, inForce(tx), AssignmentRow::view);
        });
    }

    public Assignment lift(Caller operator, TenantId tenant, AssignmentId id, Removal removal) {
        Access.require(operator, Verb.OPERATE);
        return transactions.callOrRehearse(tenant, removal.dryRun(), tx -> {
            requireTenant(tx);
            tx.chain().lock();
            AssignmentRow assignment = find(tx, id);
            if (assignment.view().liftedAt().isEmpty()) {
                assignment.lift(tx.now());
                tx.record(operator.actor(), "issuer.lifted", id, Map.of(), removal.reason());
            }
            return assignment.view();
        });
    }

    private static Assignment create(Tx tx, Caller operator, NewAssignment request) {
        AssignmentRow row = new AssignmentRow(tx, request);
        tx.create(
                row,
                operator.actor(),
                "issuer.assigned",
                Map.of(
                        "issuer", tx.keys().digest("issuer", request.issuer()),
                        "group", request.group().map(name -> tx.keys().digest("group", name))));
        return row.view();
    }

    /** Every tenant but the system's has a root. */
    private static void requireTenant(Tx tx) {
        if (Tree.root(tx).isEmpty()) {
            throw Refusal.notFound("tenant");
        }
    }

    private static AssignmentRow find(Tx tx, AssignmentId id) {
        return tx.find(AssignmentRow.class, id).orElseThrow(() -> Refusal.notFound("assignment"));
    }

    private static Sql inForce(Tx tx) {
        return Sql.of("select * from issuer_assignment where tenant_id = ? and lifted_at is null", tx.tenant());
    }
}
