package dev.heartwood.evaluation;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Keys;
import dev.heartwood.access.Place;
import dev.heartwood.access.Removal;
import dev.heartwood.access.Verb;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.idempotency.Answer;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.idempotency.Receipts;
import dev.heartwood.idempotency.Replay;
import dev.heartwood.memory.Kind;
import dev.heartwood.memory.Versions;
import dev.heartwood.memory.Visibility;
import dev.heartwood.problem.Code;
import dev.heartwood.problem.Refusal;
import dev.heartwood.store.Actor;
import dev.heartwood.store.Page;
import dev.heartwood.store.Paging;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import dev.heartwood.triage.Cases;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** A human reviewer of a workarea adds and removes its samples, and its readers see them. */
@Singleton
public class Samples {
    /** One request runs or exports them all. */
    private static final int MOST = 2000;

    private static final String LIST = "samples";

    private final Transactions transactions;

    @Inject
    Samples(Transactions transactions) {
        this.transactions = transactions;
    }

    public Answer<Sample> add(Caller reviewer, NewSample request, Optional<IdempotencyKey> key) {
        Access.require(reviewer, Verb.REVIEW);
        SampleContent content = new SampleContent(
                request.sampleId(),
                request.prompt(),
                request.rubric(),
                "human",
                request.k().orElse(SampleContent.DEFAULT_K),
                request.mustReturn(),
                request.mustNotReturn(),
                Optional.empty());
        return transactions.call(
                reviewer.tenant(),
                tx -> Receipts.once(
                        tx,
                        reviewer.keyId(),
                        key,
                        request,
                        replay(tx, reviewer, "sample"),
                        () -> store(tx, reviewer, request.workareaId(), Optional.empty(), content)));
    }

    /** Newest first. */
    public Page<Sample> list(Caller caller, Optional<WorkareaId> workarea, Paging paging) {
        Access.require(caller, Verb.READ);
        return transactions.call(caller.tenant(), tx -> {
            Page<SampleRow> rows =
                    paging.newestFirst(tx, LIST, SampleRow.class, readable(tx, caller, subtree(tx, caller, workarea)));
            return new Page<>(SampleRow.views(tx, caller, rows.items()), rows.nextCursor());
        });
    }

    public SampleSet export(Caller caller, Optional<WorkareaId> workarea) {
        Access.require(caller, Verb.READ);
        return transactions.call(
                caller.tenant(),
                tx -> SampleSet.of(tx
                        .largeSnapshots(
                                SampleRow.class,
                                Sql.of(
                                        "? and position > 0 order by position",
                                        readable(tx, caller, subtree(tx, caller, workarea))))
                        .stream()
                        .map(row -> row.open(tx))
                        .toList()));
    }

    /** The draft that it came from can be accepted again. */
    public Sample remove(Caller reviewer, SampleId id, Removal removal) {
        Access.require(reviewer, Verb.REVIEW);
        Cases.requireHuman(reviewer);
        return transactions.callOrRehearse(reviewer.tenant(), removal.dryRun(), tx -> {
            Keys.lockUnrestricted(tx, reviewer);
            Sample sample = find(tx, reviewer, id).orElseThrow(() -> Refusal.notFound("sample"));
            Access.require(tx, reviewer, Verb.REVIEW, sample.workareaId());
            tx.execute(Sql.of("delete from sample where tenant_id = ? and id = ?", tx.tenant(), id));
            tx.record(
                    reviewer.actor(),
                    "sample.removed",
                    id,
                    Map.of("workarea_id", sample.workareaId()),
                    removal.reason());
            return sample;
        });
    }

    /** Erases those that meet a condition on their columns, and returns them. */
    public static List<SampleId> erase(Tx tx, Actor eraser, Sql condition) {
        List<SampleId> erased = tx
                .values(
                        UUID.class,
                        Sql.of("delete from sample where tenant_id = ? and ? returning id", tx.tenant(), condition))
                .stream()
                .map(SampleId::new)
                .toList();
        erased.forEach(id -> tx.record(eraser, "sample.erased", id, Map.of()));
        return erased;
    }

    static Sample store(Tx tx, Caller reviewer, WorkareaId workarea, Optional<UUID> draft, SampleContent content) {
        Cases.requireHuman(reviewer);
        content.scan();
        Keys.lockUnrestricted(tx, reviewer);
        Place place = Access.require(tx, reviewer, Verb.REVIEW, workarea);
        if (!Versions.idsAmong(
                        tx,
                        content.named(),
                        Sql.of("? and v.simulation_id is null and ?", Kind.PROSE, Visibility.inspectable(reviewer)))
                .containsAll(content.named())) {
            throw Refusal.notFound("memory in `must_return` or `must_not_return`");
        }
        Sql recalledThere = Sql.of(
                "(? or (? and (v.kind = 'steering' or w.shared_down)))",
                place.coversSql(),
                Sql.anyId("w.id", place.path()));
        if (Versions.idsAmong(tx, content.named(), recalledThere).size()
                < content.named().size()) {
            throw Refusal.invalid(
                    "workarea_id",
                    "is a workarea where recall never returns a memory that the sample names. Give that memory's workarea.");
        }
        if (tx.exists(Sql.of(
                "select from sample where tenant_id = ? and workarea_id = ? and name_digest = ?",
                tx.tenant(),
                workarea,
                SampleRow.nameDigest(tx, content.sampleId())))) {
            throw Code.SAMPLE_CONFLICT.refusal(
                    "This workarea has a sample with this `sample_id`. Choose another, or remove that one.");
        }
        if (tx.count(Sql.of("select from sample where tenant_id = ?", tx.tenant())) >= MOST) {
            throw Code.QUOTA.refusal("A tenant can have " + MOST + " samples. Remove some that are no longer needed.");
        }
        SampleRow row = new SampleRow(tx, reviewer, workarea, draft, content);
        tx.create(
                row,
                reviewer.actor(),
                "sample.accepted",
                Map.of(
                        "workarea_id",
                        workarea,
                        "draft",
                        draft,
                        "report_id",
                        content.reportId(),
                        "names",
                        content.named(),
                        "fingerprint",
                        row.fingerprint()));
        return SampleRow.views(tx, reviewer, List.of(row)).get(0);
    }

    static Replay<Sample, SampleId> replay(Tx tx, Caller caller, String operation) {
        return new Replay<>(
                operation,
                SampleId.class,
                Sample::id,
                id -> find(tx, caller, id).orElseThrow(() -> Refusal.erased("sample")));
    }

    /** Selects {@code sample s} where the caller may read, and a condition on {@code workarea w} holds. */
    static Sql readable(Tx tx, Caller caller, Sql where) {
        return Sql.of(
                "select * from sample s where tenant_id = ? and exists (select from (select * from workarea where tenant_id = s.tenant_id and id = s.workarea_id limit 1) w where ? and ?)",
                tx.tenant(),
                caller.reach(Verb.READ).sql(),
                where);
    }

    static Sql subtree(Tx tx, Caller caller, Optional<WorkareaId> workarea) {
        return workarea.map(id -> Access.require(tx, caller, Verb.READ, id).coversSql())
                .orElse(Sql.of("not w.is_private"));
    }

    private static Optional<Sample> find(Tx tx, Caller caller, SampleId id) {
        return SampleRow.views(
                        tx,
                        caller,
                        tx.snapshots(SampleRow.class, Sql.of("? and id = ?", readable(tx, caller, Sql.TRUE), id)))
                .stream()
                .findFirst();
    }
}
