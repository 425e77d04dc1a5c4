package dev.heartwood.workarea;

import dev.heartwood.access.Caller;
import dev.heartwood.access.Place;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.problem.Code;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.util.List;

/** A recall draws on a whole subtree, so a looser policy anywhere in it is a way round the stricter one above. */
final class Loosening {
    private Loosening() {}

    /** A subtree's own policies move with it, and may be looser than a committed workarea that it comes under. */
    static void requireNoneBeneathCommitted(Tx tx, Place from, Place to) {
        List<WorkareaId> newlyAbove =
                to.path().stream().filter(above -> !from.within(above)).toList();
        tx.snapshots(
                        WorkareaRow.class,
                        Sql.of(
                                "select distinct on (approvals, non_human_reviewers) * from (?) w",
                                to.subtreeSql(tx.tenant())))
                .forEach(part -> requireAsStrictAsCommitted(tx, newlyAbove, part.policy()));
    }

    static void require(Tx tx, Caller admin, Place place, Policy before, Policy after) {
        boolean easier = after.approvesWithLessThan(before);
        if (!admin.isHuman() && (easier || (before.isPrivate() && !after.isPrivate()))) {
            throw Code.VERB_CEILING.refusal(
                    "Only a human admin can lower the approvals that a workarea needs, or turn `private` off. Have one do it.");
        }
        if (easier) {
            requireAsStrictAsCommitted(tx, place.path(), after);
        }
    }

    private static void requireAsStrictAsCommitted(Tx tx, List<WorkareaId> above, Policy policy) {
        if (tx
                .snapshots(
                        WorkareaRow.class,
                        Sql.of(
                                "select * from workarea where tenant_id = ? and ? and status <> 'development'",
                                tx.tenant(),
                                Sql.anyId("id", above)))
                .stream()
                .anyMatch(committed -> policy.approvesWithLessThan(committed.policy()))) {
            throw Code.POLICY_CONFLICT.refusal(
                    "A workarea above is committed, so nothing beneath it can come to need fewer approvals than it does.");
        }
    }
}
