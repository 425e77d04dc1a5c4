package dev.heartwood.workarea;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.json.Json;
import dev.heartwood.problem.Code;
import dev.heartwood.store.Actor;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.util.Map;

/** A workarea's way up its {@link Rung}s. */
public final class Ladder {
    private Ladder() {}

    public static void requireStep(Tx tx, WorkareaId id, Rung to) {
        Rung from = Workareas.view(tx, id).status();
        if (!to.follows(from)) {
            throw Code.STATE_CONFLICT.refusal("The workarea is " + Json.name(from)
                    + ". It moves from development to committed to validated, one step at a time.");
        }
        if (to == Rung.VALIDATED
                && tx.exists(Sql.of(
                        "select from workarea where tenant_id = ? and parent_id = ? and not erased and status <> 'validated'",
                        tx.tenant(),
                        id))) {
            throw Code.STATE_CONFLICT.refusal(
                    "A workarea is validated only after all of its children are. Validate them first.");
        }
    }

    public static void climb(Tx tx, Actor ratifier, WorkareaId id, Rung to) {
        tx.chain().lock();
        requireStep(tx, id, to);
        tx.execute(Sql.of("update workarea set status = ? where tenant_id = ? and id = ?", to, tx.tenant(), id));
        if (to == Rung.VALIDATED) {
            // From here on it inherits nothing, so no change above reaches it.
            tx.execute(Sql.of(
                    "update workarea set own_policy = ? where tenant_id = ? and id = ?",
                    Json.text(Workareas.view(tx, id).policy()),
                    tx.tenant(),
                    id));
        }
        tx.record(ratifier, "workarea." + Json.name(to), id, Map.of());
    }
}
