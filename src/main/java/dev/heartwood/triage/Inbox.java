package dev.heartwood.triage;

import static java.util.stream.Collectors.toSet;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Verb;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.embedding.Embedder;
import dev.heartwood.embedding.Embedding;
import dev.heartwood.json.Json;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.observation.ObservationCaptureStore;
import dev.heartwood.observation.database.Filing;
import dev.heartwood.observation.database.JpaObservationStore;
import dev.heartwood.observation.database.ReportRow;
import dev.heartwood.observation.database.ReportState;
import dev.heartwood.problem.Code;
import dev.heartwood.store.Page;
import dev.heartwood.store.Paging;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Lists reports, and tells which of them say much the same. */
@Singleton
public class Inbox {
    private static final String LIST = "reports";
    private static final double ALIKE = 0.7;
    /** It takes less for two reports that blame the same memory. */
    private static final double ALIKE_IF_SAME_MEMORY = 0.4;

    private static final int COMPARED = 200;
    private static final int SIMILAR = 10;

    /** A report can have a megabyte of captures. */
    private static final int LOADED_AT_ONCE = 25;

    private final Transactions transactions;
    private final Embedder embedder;
    private final boolean keptElsewhere;

    public record Filter(Optional<WorkareaId> workarea, Optional<String> skill, Optional<ReportState> state) {}

    public record SimilarReport(Report report, double score) {}

    @Inject
    Inbox(Transactions transactions, Embedder embedder, ObservationCaptureStore store) {
        this.transactions = transactions;
        this.embedder = embedder;
        this.keptElsewhere = !(store instanceof JpaObservationStore);
    }

    /** Newest first. */
    public Page<Report> list(Caller caller, Filter filter, Paging paging) {
        Access.require(caller, Verb.READ);
        if (keptElsewhere) {
            throw Code.STATE_CONFLICT.refusal(
                    "This server keeps observations outside its database, so they cannot be triaged here. Ask its operator.");
        }
        return transactions.call(caller.tenant(), tx -> {
            Sql wanted = Sql.all(List.of(
                    Cases.visibleTo(caller),
                    Cases.within(tx, caller, filter.workarea()),
                    filter.skill()
                            .map(skill -> Sql.of("skill_digest = ?", Filing.lookup(tx, skill)))
                            .orElse(Sql.TRUE),
                    // A literal, so that the plan can use the index of open reports.
                    filter.state()
                            .map(state -> Sql.of("state = '" + Json.name(state) + "'"))
                            .orElse(Sql.TRUE)));
            Page<ReportRow> rows = paging.newestFirst(tx, LIST, ReportRow.class, Cases.select(tx, wanted));
            List<Case> cases = Case.load(tx, rows.items());
            Set<ArtifactId> visible = Cases.citedAndVisible(tx, caller, cases);
            List<Gist> leaders = new ArrayList<>();
            List<Report> reports = new ArrayList<>();
            for (Case each : cases) {
                Gist gist = gist(tx, each, visible);
                Gist leader = leaders.stream()
                        .filter(gist::isLike)
                        .max(Comparator.comparingDouble(gist::similarity))
                        .orElse(gist);
                if (leader.equals(gist)) {
                    leaders.add(gist);
                }
                reports.add(each.view(tx, visible, Optional.of(leader.of().row().id())));
            }
            return new Page<>(reports, rows.nextCursor());
        });
    }

    /** Among the newest that the caller sees. */
    List<SimilarReport> similar(Tx tx, Caller caller, Case subject) {
        List<ReportRow> others = new Paging(COMPARED, Optional.empty())
                .newestFirst(
                        tx,
                        LIST,
                        ReportRow.class,
                        Cases.select(tx, Sql.of("id <> ? and ?", subject.row().id(), Cases.visibleTo(caller))))
                .items();
        List<SimilarReport> best = List.of();
        for (int from = 0; from < others.size(); from += LOADED_AT_ONCE) {
            List<Case> some = Case.load(tx, others.subList(from, Math.min(others.size(), from + LOADED_AT_ONCE)));
            Set<ArtifactId> visible = Cases.citedAndVisible(tx, caller, some);
            Gist gist = gist(tx, subject, visible);
            Stream<SimilarReport> alike = some.stream()
                    .map(other -> gist(tx, other, visible))
                    .filter(gist::isLike)
                    .map(other -> new SimilarReport(
                            other.of().view(tx, visible, Optional.empty()),
                            Math.round(gist.similarity(other) * 1e3) / 1e3));
            best = Stream.concat(best.stream(), alike)
                    .sorted(Comparator.comparingDouble(SimilarReport::score).reversed())
                    .limit(SIMILAR)
                    .toList();
        }
        return best;
    }

    private Gist gist(Tx tx, Case of, Set<ArtifactId> visible) {
        return new Gist(
                of,
                of.meaning(tx, embedder),
                of.cited().stream().filter(visible::contains).collect(toSet()));
    }

    private record Gist(Case of, Embedding meaning, Set<ArtifactId> blamed) {
        double similarity(Gist other) {
            return meaning.similarity(other.meaning);
        }

        boolean isLike(Gist other) {
            return similarity(other) >= (Collections.disjoint(blamed, other.blamed) ? ALIKE : ALIKE_IF_SAME_MEMORY);
        }
    }
}
