package dev.heartwood.workarea;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Place;
import dev.heartwood.access.Reach;
import dev.heartwood.access.Tree;
import dev.heartwood.access.Verb;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.idempotency.Answer;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.idempotency.Receipts;
import dev.heartwood.idempotency.Replay;
import dev.heartwood.problem.Code;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import dev.heartwood.store.Actor;
import dev.heartwood.store.Page;
import dev.heartwood.store.Paging;
import dev.heartwood.store.Quota;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** Creating and finding workareas. */
@Singleton
public class Workareas {
    /** A path is an index key, and PostgreSQL limits those to about 2,700 bytes. */
    static final int MAX_DEPTH = 64;

    private static final String LIST = "workareas";

    private final Transactions transactions;

    public record Ensured(Workarea workarea, boolean created) {}

    @Inject
    Workareas(Transactions transactions) {
        this.transactions = transactions;
    }

    public Answer<Workarea> create(Caller caller, NewWorkarea request, Optional<IdempotencyKey> key) {
        return transactions.call(caller.tenant(), tx -> {
            Access.require(tx, caller, Verb.ADMINISTER, request.parentId());
            Replay<Workarea, WorkareaId> replay =
                    new Replay<>("create workarea", WorkareaId.class, Workarea::workareaId, id -> view(tx, id));
            return Receipts.once(tx, caller.keyId(), key, request, replay, () -> create(tx, caller, request));
        });
    }

    /** For an admin of the parent. */
    public static Workarea create(Tx tx, Caller admin, NewWorkarea request) {
        tx.chain().lock();
        requireFreeName(tx, request.parentId(), request.name());
        return branch(tx, admin, request);
    }

    /** A service calls this before each use of a customer's workarea, so finding one takes no lock. */
    public Ensured ensure(Caller caller, NewWorkarea request) {
        return transactions.call(caller.tenant(), tx -> {
            Access.require(tx, caller, Verb.ADMINISTER, request.parentId());
            return existing(tx, caller, request)
                    .or(() -> {
                        tx.chain().lock();
                        return existing(tx, caller, request);
                    })
                    .map(found -> new Ensured(found, false))
                    .orElseGet(() -> new Ensured(branch(tx, caller, request), true));
        });
    }

    public Workarea get(Caller caller, WorkareaId id) {
        return transactions.call(
                caller.tenant(),
                tx -> view(tx, Access.require(tx, caller, Verb.READ, id).id()));
    }

    /**
     * The workareas that the caller may read, oldest first. A private one is left out unless it is asked for, by name or
     * with {@code withPrivate}, or a grant names it.
     */
    public Page<Workarea> list(
            Caller caller, Optional<WorkareaId> parent, Optional<String> name, boolean withPrivate, Paging paging) {
        Access.require(caller, Verb.READ);
        return transactions.call(caller.tenant(), tx -> {
            List<Sql> conditions = new ArrayList<>();
            parent.ifPresent(id -> conditions.add(Sql.of(
                    "parent_id = ?", Access.require(tx, caller, Verb.READ, id).id())));
            name.ifPresent(text ->
                    conditions.add(Sql.of("name_digest = ?", WorkareaRow.digest(tx, Require.label("name", text)))));
            return page(tx, caller, withPrivate || name.isPresent(), Sql.all(conditions), paging, row -> row.view(tx));
        });
    }

    /** Those of a workarea's children that the caller may read and that are not private. */
    public static Page<Workarea> children(Tx tx, Caller caller, WorkareaId parent, Paging paging) {
        return page(tx, caller, false, Sql.of("parent_id = ?", parent), paging, row -> row.view(tx));
    }

    static <T> Page<T> page(
            Tx tx, Caller caller, boolean withPrivate, Sql condition, Paging paging, Function<WorkareaRow, T> view) {
        Reach reach = caller.reach(Verb.READ);
        Sql candidates = withPrivate
                ? Sql.of("workarea")
                : Sql.of(
                        "(select * from workarea where not is_private union all (select * from workarea where tenant_id = ? and ? and is_private offset 0))",
                        tx.tenant(),
                        Sql.anyId("id", reach.tops()));
        return paging.oldestFirst(
                tx,
                LIST,
                WorkareaRow.class,
                Sql.of(
                        "select * from ? w where tenant_id = ? and not erased and ? and ?",
                        candidates,
                        tx.tenant(),
                        reach.sql(),
                        condition),
                view);
    }

    /** Up to {@code limit} of the workareas that a query selects, in the order of their paths. */
    public static Map<Place, Workarea> inPathOrder(Tx tx, Sql workareas, int limit) {
        Map<Place, Workarea> found = new LinkedHashMap<>();
        tx.snapshots(WorkareaRow.class, Sql.of("? order by path limit ?", workareas, limit))
                .forEach(row -> found.put(row.place(), row.view(tx)));
        return found;
    }

    /** Gives a new tenant its tree. */
    public static WorkareaId plantRoot(Tx tx, Actor founder) {
        Place root = new Place(List.of(new WorkareaId(UUID.randomUUID())));
        tx.create(
                new WorkareaRow(tx, root, "root", Policy.DEFAULT, OwnPolicy.NOTHING),
                founder,
                "workarea.created",
                Map.of());
        return root.id();
    }

    /** For a workarea that the caller is already known to be allowed. */
    public static Workarea view(Tx tx, WorkareaId id) {
        return WorkareaRow.load(tx, id).view(tx);
    }

    static void requireFreeName(Tx tx, WorkareaId parent, String name) {
        if (WorkareaRow.child(tx, parent, name).isPresent()) {
            throw nameConflict();
        }
    }

    static Refusal tooDeep() {
        return Refusal.invalid(
                "parent_id", "is too deep: a tree has at most " + MAX_DEPTH + " levels. Choose a parent higher up.");
    }

    /** A caller who asked for a private workarea must not be handed one that is not. */
    private static Optional<Workarea> existing(Tx tx, Caller caller, NewWorkarea request) {
        return WorkareaRow.child(tx, request.parentId(), request.name()).map(row -> {
            if (!caller.reach(Verb.READ).covers(row.place())) {
                throw nameConflict();
            }
            Policy policy = row.policy();
            OwnPolicy asked = request.ownPolicy();
            OwnPolicy completed = new OwnPolicy(
                    asked.approvals(),
                    asked.nonHumanReviewers(),
                    asked.heldExpirySeconds(),
                    asked.isPrivate(),
                    asked.sharedDown().or(() -> Optional.of(policy.sharedDown())),
                    asked.vocabularyMode());
            if (!policy.inheritedWith(completed).equals(policy)) {
                throw Code.POLICY_CONFLICT.refusal(
                        "The workarea exists with another policy than `policy` asks for. Change its policy, or leave `policy` out.");
            }
            return row.view(tx);
        });
    }

    private static Workarea branch(Tx tx, Caller caller, NewWorkarea request) {
        Place parent = Tree.lockForChange(tx, request.parentId()).place();
        if (parent.path().size() >= MAX_DEPTH) {
            throw tooDeep();
        }
        Policy inherited = WorkareaRow.load(tx, parent.id()).policy();
        WorkareaRow row = new WorkareaRow(
                tx, parent.child(new WorkareaId(UUID.randomUUID())), request.name(), inherited, request.ownPolicy());
        Loosening.require(tx, caller, row.place(), inherited, row.policy());
        Quota.WORKAREAS.take(tx, 1);
        tx.create(
                row,
                caller.actor(),
                "workarea.created",
                Map.of("parent_id", parent.id(), "own_policy", request.ownPolicy()));
        return row.view(tx);
    }

    private static Refusal nameConflict() {
        return Code.NAME_CONFLICT.refusal(
                "The parent already has a workarea of that name. Use it, or choose another name.");
    }
}
