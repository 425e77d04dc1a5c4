package dev.heartwood.overview;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Tree;
import dev.heartwood.access.Verb;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.memory.Versions;
import dev.heartwood.memory.Visibility;
import dev.heartwood.proposal.Proposals;
import dev.heartwood.store.Moments;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import dev.heartwood.triage.Cases;
import dev.heartwood.workarea.Workareas;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

@Singleton
public class Overviews {
    private static final List<Integer> HOURS = List.of(1, 24, 72, 168);
    private static final int WORKAREAS = 20;
    private static final int DAYS = 14;

    private final Transactions transactions;

    private record Waiting(WorkareaId workarea, int band, long count, Instant oldest) {}

    @Inject
    Overviews(Transactions transactions) {
        this.transactions = transactions;
    }

    public Overview of(Caller caller) {
        Access.require(caller, Verb.READ);
        return transactions.call(
                caller.tenant(),
                tx -> new Overview(
                        hasMemories(tx, caller),
                        queue(tx, caller),
                        awaiting(
                                tx,
                                Sql.of(
                                        "report r where tenant_id = ? and state = 'open' and position > 0 and ?",
                                        tx.tenant(),
                                        Cases.reviewedBy(caller))),
                        awaiting(
                                tx,
                                Sql.of(
                                        "proposal p where tenant_id = ? and position > 0 and ?",
                                        tx.tenant(),
                                        Proposals.awaiting(caller))),
                        days(tx, caller)));
    }

    private static boolean hasMemories(Tx tx, Caller caller) {
        Sql workareas = Sql.of(
                "select * from workarea w where tenant_id = ? and position > 0 and ?",
                tx.tenant(),
                caller.reach(Verb.READ).sql());
        return tx.exists(Sql.of("select from ?", Versions.within(workareas, Visibility.inspectable(caller))));
    }

    private static Overview.QueueOverview queue(Tx tx, Caller caller) {
        Sql reviewed = Sql.of(
                "select * from (?) w where ?",
                Tree.open(tx),
                caller.reach(Verb.REVIEW).sql());
        List<Waiting> waiting = tx
                .values(
                        Object[].class,
                        Sql.of(
                                "select w.id, width_bucket(extract(epoch from ?::timestamptz - v.held_since)::float8 / 3600, (select ?::float8[])), count(*), ? from ? group by 1, 2",
                                tx.now(),
                                HOURS,
                                Moments.of("min(v.held_since)"),
                                Versions.within(reviewed, Visibility.judgeable(caller))))
                .stream()
                .map(row -> new Waiting(
                        new WorkareaId((UUID) row[0]), (Integer) row[1], (Long) row[2], Moments.read(row[3])))
                .toList();
        Map<WorkareaId, Long> counts =
                waiting.stream().collect(groupingBy(Waiting::workarea, Collectors.summingLong(Waiting::count)));
        Set<WorkareaId> listed = new HashSet<>();
        List<Overview.QueuedIn> workareas = waiting.stream()
                .sorted(Comparator.comparing(Waiting::oldest))
                .filter(each -> listed.add(each.workarea()))
                .limit(WORKAREAS)
                .map(each -> new Overview.QueuedIn(
                        each.workarea(),
                        Workareas.view(tx, each.workarea()).name(),
                        requireNonNull(counts.get(each.workarea())),
                        each.oldest()))
                .toList();
        return new Overview.QueueOverview(
                waiting.stream().mapToLong(Waiting::count).sum(),
                workareas.stream().findFirst().map(Overview.QueuedIn::oldestSince),
                IntStream.rangeClosed(0, HOURS.size())
                        .mapToObj(band -> new Overview.AgeBand(
                                HOURS.stream().skip(band).findFirst(),
                                waiting.stream()
                                        .filter(each -> each.band() == band)
                                        .mapToLong(Waiting::count)
                                        .sum()))
                        .toList(),
                workareas);
    }

    private static Overview.Awaiting awaiting(Tx tx, Sql from) {
        Object[] row = tx.values(
                        Object[].class, Sql.of("select count(*), ? from ?", Moments.of("min(created_at)"), from))
                .get(0);
        return new Overview.Awaiting((Long) row[0], Optional.ofNullable(row[1]).map(Moments::read));
    }

    /** An approved import counts once. */
    private static List<Overview.Day> days(Tx tx, Caller caller) {
        LocalDate first = LocalDate.ofInstant(tx.now(), ZoneOffset.UTC).minusDays(DAYS - 1);
        Instant since = first.atStartOfDay(ZoneOffset.UTC).toInstant();
        Sql seen = Sql.of(
                "not w.is_private and (? or ? or (e.type = 'memory.promoted' and ?))",
                caller.reach(Verb.ADMINISTER).sql(),
                Visibility.reviewable(caller),
                Visibility.onceServedTo(caller));
        Map<String, Long> counts = tx
                .values(
                        Object[].class,
                        Sql.of(
                                """
    select to_char(happened_at at time zone 'UTC', 'YYYY-MM-DD') || type, count(*) from (
      select happened_at, type from journal_entry e
      where tenant_id = ? and type in ('memory.promoted', 'memory.rejected') and happened_at >= ? and exists (?)
      union all select created_at, 'report' from report r where tenant_id = ? and position > 0 and created_at >= ? and ?
    ) counted group by 1
    """,
                                tx.tenant(),
                                since,
                                Versions.at("e.tenant_id", "e.subject", seen),
                                tx.tenant(),
                                since,
                                Cases.reviewedBy(caller)))
                .stream()
                .collect(toMap(row -> (String) row[0], row -> (Long) row[1]));
        return first.datesUntil(first.plusDays(DAYS))
                .map(day -> new Overview.Day(
                        day.toString(),
                        counts.getOrDefault(day + "memory.promoted", 0L),
                        counts.getOrDefault(day + "memory.rejected", 0L),
                        counts.getOrDefault(day + "report", 0L)))
                .toList();
    }
}
