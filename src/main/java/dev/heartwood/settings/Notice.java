package dev.heartwood.settings;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.audit.Subjects;
import dev.heartwood.store.Sql;
import dev.heartwood.store.TenantId;
import dev.heartwood.store.Tx;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** What the webhook says: ids and counts. {@code workareas} has the hundred with the most items. */
record Notice(
        UUID id, String type, TenantId tenantId, Instant timestamp, String summary, long items, List<Count> workareas) {
    private static final int WORKAREAS = 100;

    record Count(WorkareaId workareaId, long items) {}

    /** The versions and proposals that some events put before reviewers, and that still wait. What is private waits for nobody. */
    static Optional<Notice> of(Tx tx, boolean overdue, long after, long through) {
        List<Count> counts =
                tx.values(Object[].class, Sql.of("""
                select w.id, count(distinct e.subject) from ?
                where e.tenant_id = ? and e.seq > ? and e.seq <= ?
                  and e.type in ('memory.held', 'memory.reopened', 'memory.returned', 'memory.reassigned', 'proposal.made')
                  and coalesce(p.state = 'pending', v.state = 'held') and not w.is_private and w.status <> 'validated'
                group by w.id order by 2 desc, 1
                """, Subjects.OF_EVENTS, tx.tenant(), after, through)).stream()
                        .map(row -> new Count(new WorkareaId((UUID) row[0]), (Long) row[1]))
                        .toList();
        long items = counts.stream().mapToLong(Count::items).sum();
        String summary =
                (overdue ? "Items that have waited too long for review: " : "New items that await review: ") + items;
        return items == 0
                ? Optional.empty()
                : Optional.of(new Notice(
                        UUID.randomUUID(),
                        overdue ? "review.overdue" : "review.waiting",
                        tx.tenant(),
                        tx.now(),
                        summary,
                        items,
                        counts.stream().limit(WORKAREAS).toList()));
    }
}
