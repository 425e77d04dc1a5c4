package dev.heartwood.audit;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Tree;
import dev.heartwood.access.Verb;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.attachment.Download;
import dev.heartwood.idempotency.Answer;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.idempotency.Receipts;
import dev.heartwood.idempotency.Replay;
import dev.heartwood.json.Json;
import dev.heartwood.memory.Lifecycle;
import dev.heartwood.memory.Versions;
import dev.heartwood.problem.Code;
import dev.heartwood.problem.Refusal;
import dev.heartwood.store.Actor;
import dev.heartwood.store.Page;
import dev.heartwood.store.Paging;
import dev.heartwood.store.Sql;
import dev.heartwood.store.TenantId;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;

/**
 * An export is a row until some node pins, in one snapshot, the head of the chain and the state of each memory. Its bundle
 * is written from those pins whenever it is fetched, so it survives any restart and never holds what was erased since.
 */
@Singleton
public class Exports {
    private static final String LIST = "exports";

    private final Transactions transactions;

    @Inject
    Exports(Transactions transactions) {
        this.transactions = transactions;
    }

    public Answer<Export> start(Caller admin, NewExport request, Optional<IdempotencyKey> key) {
        return transactions.call(admin.tenant(), tx -> {
            WorkareaId root = Access.requireRoot(tx, admin).id();
            WorkareaId scope = Access.require(
                            tx, admin, Verb.ADMINISTER, request.workareaId().orElse(root))
                    .id();
            return Receipts.once(
                    tx,
                    admin.keyId(),
                    key,
                    request,
                    new Replay<>("export", ExportId.class, Export::exportId, id -> find(tx, admin, id)),
                    () -> {
                        ExportRow row = new ExportRow(tx, request.kind(), scope);
                        tx.create(
                                row,
                                admin.actor(),
                                "export.started",
                                Map.of("kind", request.kind(), "workarea_id", scope));
                        return row.view();
                    });
        });
    }

    public Export get(Caller admin, ExportId id) {
        return transactions.call(admin.tenant(), tx -> find(tx, admin, id));
    }

    public Page<Export> list(Caller admin, Paging paging) {
        return transactions.call(admin.tenant(), tx -> {
            Access.requireRoot(tx, admin);
            return paging.oldestFirst(
                    tx,
                    LIST,
                    ExportRow.class,
                    Sql.of("select * from export where tenant_id = ?", tx.tenant()),
                    ExportRow::view);
        });
    }

    public Download bundle(Caller admin, ExportId id) {
        Export export = transactions.call(admin.tenant(), tx -> {
            Export found = find(tx, admin, id);
            if (found.state() != Export.ExportState.DONE) {
                throw Code.STATE_CONFLICT.refusal(
                        "The export is " + Json.name(found.state()) + ". Only one that is done has a bundle.");
            }
            tx.record(admin.actor(), "export.fetched", id, Map.of());
            return found;
        });
        return new Download(
                "heartwood-" + Json.name(export.kind()) + "-" + id.value() + ".jsonl",
                Optional.empty(),
                out -> new Bundle(transactions, admin.tenant(), export, out).write());
    }

    /** Finishes the oldest export that no other node is working on, and returns whether there was one. */
    public boolean finishOne(TenantId tenant) {
        try {
            return withRunning(tenant, Exports::pin);
        } catch (Refusal outage) {
            throw outage;
        } catch (RuntimeException fault) {
            withRunning(tenant, (tx, row) -> {
                row.fail();
                tx.record(Actor.SERVER, "export.failed", row::id, Map.of());
            });
            throw fault;
        }
    }

    public static void purge(Tx tx) {
        tx.values(
                        UUID.class,
                        Sql.of(
                                "delete from export where tenant_id = ? and created_at < ? returning id",
                                tx.tenant(),
                                tx.now().minus(ExportRow.LIFE)))
                .forEach(id -> tx.record(Actor.SERVER, "export.expired", new ExportId(id), Map.of()));
    }

    private boolean withRunning(TenantId tenant, BiConsumer<Tx, ExportRow> work) {
        return transactions.call(tenant, tx -> {
            List<ExportRow> running = tx.rows(
                    ExportRow.class,
                    Sql.of(
                            "select * from export where tenant_id = ? and state = 'running' order by position limit 1 for no key update skip locked",
                            tx.tenant()));
            running.forEach(row -> work.accept(tx, row));
            return !running.isEmpty();
        });
    }

    /** One statement, so that the head and the memories are of the same moment. */
    private static void pin(Tx tx, ExportRow row) {
        Export export = row.view();
        Sql wanted = switch (export.kind()) {
            case CHAIN -> Sql.of("false");
            case EVIDENCE -> Lifecycle.IS_TIP;
            case MEMORIES -> Sql.of("v.state not in ('erased', 'staged')");
        };
        Object[] pinned = tx.values(
                        Object[].class,
                        Sql.of(
                                """
                with pinned as (
                  insert into export_item (tenant_id, export_id, position, version_id, workarea_id, state, version)
                  select v.tenant_id, ?, v.position, v.id, v.workarea_id, v.state, v.version from ? returning 1)
                select seq, (select count(*) from pinned) from journal_head where tenant_id = ?
                """,
                                row.id(),
                                Versions.within(
                                        Tree.site(tx, export.workareaId())
                                                .place()
                                                .subtreeSql(tx.tenant()),
                                        wanted),
                                tx.tenant()))
                .get(0);
        row.finish((Long) pinned[0], (Long) pinned[1]);
        tx.record(Actor.SERVER, "export.done", export.exportId(), Map.of("seq", pinned[0]));
    }

    private static Export find(Tx tx, Caller admin, ExportId id) {
        Access.requireRoot(tx, admin);
        return tx.find(ExportRow.class, id)
                .orElseThrow(() -> Refusal.notFound("export"))
                .view();
    }
}
