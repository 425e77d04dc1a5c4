package dev.heartwood.workarea;

import dev.heartwood.access.Place;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.json.Json;
import dev.heartwood.memory.TermMode;
import dev.heartwood.problem.Code;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Works out the policy in force throughout a subtree again, after its top's own policy or its parent has changed. */
record Inheritance(List<WorkareaId> subtree, int changed, List<WorkareaId> privacyChanged) {
    /** The caller holds the chain's lock. */
    static Inheritance settle(Tx tx, Place top) {
        Map<WorkareaId, Policy> inForce = new HashMap<>();
        top.parent()
                .ifPresent(parent ->
                        inForce.put(parent, WorkareaRow.load(tx, parent).policy()));
        Map<String, OwnPolicy> parsed = new HashMap<>();
        Map<Policy, List<WorkareaId>> changes = new HashMap<>();
        List<WorkareaId> subtree = new ArrayList<>();
        List<WorkareaId> privacyChanged = new ArrayList<>();
        Sql parentsFirst = Sql.of("""
                select id, coalesce(parent_id, id), own_policy, status, approvals, non_human_reviewers, held_expiry_seconds, is_private, shared_down,
                  vocabulary_mode
                from (?) w order by path
                """, top.subtreeSql(tx.tenant()));
        for (Object[] row : tx.values(Object[].class, parentsFirst)) {
            WorkareaId id = new WorkareaId((UUID) row[0]);
            Policy before = new Policy(
                    (Integer) row[4],
                    (Boolean) row[5],
                    (Integer) row[6],
                    (Boolean) row[7],
                    (Boolean) row[8],
                    Json.constant(TermMode.class, (String) row[9]));
            Policy after = inForce.getOrDefault(new WorkareaId((UUID) row[1]), Policy.DEFAULT)
                    .inheritedWith(parsed.computeIfAbsent((String) row[2], json -> Json.read(json, OwnPolicy.class)));
            if (after.loosens(before) && Json.constant(Rung.class, (String) row[3]) != Rung.DEVELOPMENT) {
                throw Code.POLICY_CONFLICT.refusal("This would loosen the policy of workarea " + id.value()
                        + ", which is " + row[3] + ", so its policy can only tighten.");
            }
            inForce.put(id, after);
            subtree.add(id);
            if (!after.equals(before)) {
                changes.computeIfAbsent(after, policy -> new ArrayList<>()).add(id);
            }
            if (after.isPrivate() != before.isPrivate()) {
                privacyChanged.add(id);
            }
        }
        changes.forEach((policy, ids) -> tx.execute(Sql.of(
                "update workarea set approvals = ?, non_human_reviewers = ?, held_expiry_seconds = ?, is_private = ?, shared_down = ?, vocabulary_mode = ? where tenant_id = ? and ?",
                policy.approvals(),
                policy.nonHumanReviewers(),
                policy.heldExpirySeconds(),
                policy.isPrivate(),
                policy.sharedDown(),
                policy.vocabularyMode(),
                tx.tenant(),
                Sql.anyId("id", ids))));
        return new Inheritance(
                subtree, changes.values().stream().mapToInt(List::size).sum(), privacyChanged);
    }
}
