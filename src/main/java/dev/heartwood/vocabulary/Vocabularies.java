package dev.heartwood.vocabulary;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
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
import dev.heartwood.store.Page;
import dev.heartwood.store.Paging;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import dev.heartwood.workarea.NewWorkarea;
import dev.heartwood.workarea.Workarea;
import dev.heartwood.workarea.Workareas;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;

@Singleton
public class Vocabularies {
    private static final String LIST = "vocabularies";

    private final Transactions transactions;

    @Inject
    Vocabularies(Transactions transactions) {
        this.transactions = transactions;
    }

    public Answer<Vocabulary> create(Caller admin, NewVocabulary request, Optional<IdempotencyKey> key) {
        NewWorkarea home =
                new NewWorkarea(request.name().orElse(request.prefix()), request.parentId(), request.policy());
        return transactions.call(admin.tenant(), tx -> {
            Access.require(tx, admin, Verb.ADMINISTER, request.parentId());
            Replay<Vocabulary, WorkareaId> replay = new Replay<>(
                    "create vocabulary",
                    WorkareaId.class,
                    Vocabulary::workareaId,
                    id -> view(tx, tx.find(VocabularyRow.class, id).orElseThrow()));
            return Receipts.once(
                    tx, admin.keyId(), key, request, replay, () -> create(tx, admin, request.prefix(), home));
        });
    }

    private static Vocabulary create(Tx tx, Caller admin, String prefix, NewWorkarea home) {
        tx.chain().lock();
        if (tx.exists(Sql.of(
                "select from vocabulary where tenant_id = ? and lower(prefix) = lower(?)", tx.tenant(), prefix))) {
            throw Code.NAME_CONFLICT.refusal("That prefix is, or once was, in use in this tenant. Choose another.");
        }
        Workarea workarea = Workareas.create(tx, admin, home);
        VocabularyRow row = new VocabularyRow(tx, workarea.workareaId(), prefix);
        tx.create(
                row,
                admin.actor(),
                "workarea.vocabulary_made",
                Map.of("prefix", tx.keys().digest("prefix", prefix)));
        return new Vocabulary(prefix, row.workarea(), workarea.name(), row.createdAt());
    }

    public Page<Vocabulary> list(Caller caller, Paging paging) {
        Access.require(caller, Verb.READ);
        return transactions.call(
                caller.tenant(),
                tx -> paging.oldestFirst(
                        tx,
                        LIST,
                        VocabularyRow.class,
                        Sql.of(
                                "select * from vocabulary y where tenant_id = ? and exists (select from workarea w where w.tenant_id = y.tenant_id and w.id = y.id and not w.erased and ? offset 0)",
                                tx.tenant(),
                                caller.reach(Verb.READ).sql()),
                        row -> view(tx, row)));
    }

    /** By its prefix or its workarea's id, if the caller may use the verb there. */
    static VocabularyRow require(Tx tx, Caller caller, Verb verb, String named) {
        Access.require(caller, verb);
        VocabularyRow row = readable(tx, caller, Require.label("vocabulary", named))
                .orElseThrow(() -> Refusal.notFound("vocabulary"));
        Access.require(tx, caller, verb, row.workarea());
        return row;
    }

    static Optional<VocabularyRow> readable(Tx tx, Caller caller, String named) {
        Sql select =
                Sql.of("select * from vocabulary where tenant_id = ? and ? in (prefix, id::text)", tx.tenant(), named);
        return tx.snapshots(VocabularyRow.class, select).stream()
                .filter(found -> caller.reach(Verb.READ)
                        .covers(Tree.site(tx, found.workarea()).place()))
                .findFirst();
    }

    private static Vocabulary view(Tx tx, VocabularyRow row) {
        return new Vocabulary(
                row.prefix(), row.workarea(), Workareas.view(tx, row.workarea()).name(), row.createdAt());
    }
}
