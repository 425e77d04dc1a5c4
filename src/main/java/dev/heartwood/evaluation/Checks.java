package dev.heartwood.evaluation;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Tree;
import dev.heartwood.access.Verb;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.Kind;
import dev.heartwood.memory.Version;
import dev.heartwood.recall.Rehearsals;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import dev.heartwood.triage.Case;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** Runs checks as their caller would recall, but from the real tips alone. */
@Singleton
public class Checks {
    private static final int PREVIEWED = 200;
    private static final int PROMPT_CHARACTERS = 300;
    private static final int JOURNALLED_FAILURES = 100;

    private final Transactions transactions;
    private final Rehearsals rehearsals;

    public record RunRequest(
            @Schema(description = "All that the caller may read if omitted.")
            Optional<WorkareaId> workareaId) {}

    private record Trial(SampleRow row, SampleContent content, Rehearsals.Returned returned) {}

    private record Trials(List<Trial> all, Marker marker) {}

    @Inject
    Checks(Transactions transactions, Rehearsals rehearsals) {
        this.transactions = transactions;
        this.rehearsals = rehearsals;
    }

    /** The result is journalled, so that an audit can show what was known when. */
    public CheckRun run(Caller caller, RunRequest request) {
        Access.require(caller, Verb.READ);
        return transactions.call(caller.tenant(), tx -> {
            Trials trials = tryAll(
                    tx,
                    caller,
                    Sql.of(
                            "? order by position",
                            checks(tx, caller, Samples.subtree(tx, caller, request.workareaId()))),
                    List.of());
            Function<List<Expectation>, List<Expected>> viewer = Expected.viewer(
                    tx,
                    caller,
                    trials.all().stream()
                            .filter(trial -> !trials.marker()
                                    .passes(trial.content(), trial.returned().now()))
                            .flatMap(trial -> trial.content().expectations()));
            List<CheckRun.CheckResult> results = trials.all().stream()
                    .map(trial -> {
                        List<Expected> missing = viewer.apply(trials.marker()
                                .missing(trial.content(), trial.returned().now()));
                        List<Expected> unwanted = viewer.apply(trials.marker()
                                .unwanted(trial.content(), trial.returned().now()));
                        return new CheckRun.CheckResult(
                                trial.row().sampleId(),
                                trial.content().sampleId(),
                                trial.row().workarea(),
                                trial.content().prompt(),
                                missing.isEmpty() && unwanted.isEmpty(),
                                missing,
                                unwanted,
                                trial.returned().now());
                    })
                    .toList();
            List<SampleId> failed = results.stream()
                    .filter(result -> !result.passed())
                    .map(CheckRun.CheckResult::id)
                    .toList();
            int passed = results.size() - failed.size();
            if (!results.isEmpty()) {
                tx.record(
                        caller.actor(),
                        "checks.run",
                        tx.tenant(),
                        Map.of(
                                "workarea_id",
                                request.workareaId(),
                                "passed",
                                passed,
                                "failed",
                                failed.size(),
                                "failures",
                                failed.stream().limit(JOURNALLED_FAILURES).toList()));
            }
            return new CheckRun(passed, failed.size(), results);
        });
    }

    /** For held versions that the reviewer may judge. Those in {@code inert} can never be served, so they change nothing. */
    public Map<ArtifactId, CheckEffect> preview(Tx tx, Caller reviewer, List<Version> held, Set<ArtifactId> inert) {
        Access.require(reviewer, Verb.REVIEW);
        List<String> paths = Tree.sites(tx, held.stream().map(Version::workarea).toList()).values().stream()
                .map(site -> site.place().column())
                .toList();
        // Recall draws on what is beneath its workarea, and on some of what is above.
        Sql related = checks(
                tx,
                reviewer,
                Sql.of(
                        "exists (select from unnest(?::text[]) p where p = w.path or (not w.is_private and (starts_with(p, w.path) or starts_with(w.path, p))))",
                        paths));
        int count = (int) tx.count(related);
        List<Version> changes = held.stream()
                .filter(version -> version.kind().isProse()
                        && version.simulation().isEmpty()
                        && !inert.contains(version.artifactId()))
                .toList();
        Trials trials = tryAll(
                tx,
                reviewer,
                Sql.of("? order by position desc limit ?", related, changes.isEmpty() ? 0 : PREVIEWED),
                changes);
        int tried = Math.min(count, PREVIEWED);
        return held.stream()
                .collect(toMap(
                        Version::artifactId,
                        version -> version.kind() == Kind.DATASET
                                ? new CheckEffect(List.of(), List.of(), 0, count)
                                : new CheckEffect(
                                        turning(trials, version, true),
                                        turning(trials, version, false),
                                        tried,
                                        count - tried)));
    }

    private static List<CheckEffect.Check> turning(Trials trials, Version change, boolean toPass) {
        return trials.all().stream()
                .filter(trial -> {
                    List<ArtifactId> after = trial.returned().ifApproved().get(change.artifactId());
                    return after != null
                            && trials.marker().passes(trial.content(), after) == toPass
                            && trials.marker()
                                            .passes(
                                                    trial.content(),
                                                    trial.returned().now())
                                    != toPass;
                })
                .map(trial -> new CheckEffect.Check(
                        trial.row().sampleId(),
                        trial.content().sampleId(),
                        Case.opening(trial.content().prompt(), PROMPT_CHARACTERS)))
                .toList();
    }

    private Trials tryAll(Tx tx, Caller caller, Sql select, List<Version> changes) {
        List<SampleRow> rows = tx.largeSnapshots(SampleRow.class, select);
        List<SampleContent> content = rows.stream().map(row -> row.open(tx)).toList();
        List<Rehearsals.Returned> answers = rehearsals.of(
                tx,
                caller,
                IntStream.range(0, rows.size())
                        .mapToObj(i -> new Rehearsals.Question(
                                rows.get(i).workarea(),
                                content.get(i).prompt(),
                                content.get(i).k()))
                        .toList(),
                changes);
        return new Trials(
                IntStream.range(0, rows.size())
                        .mapToObj(i -> new Trial(rows.get(i), content.get(i), answers.get(i)))
                        .toList(),
                new Marker(
                        tx,
                        content,
                        answers.stream()
                                .flatMap(answer ->
                                        Stream.concat(Stream.of(answer.now()), answer.ifApproved().values().stream()))
                                .flatMap(List::stream)
                                .collect(toSet())));
    }

    private static Sql checks(Tx tx, Caller caller, Sql where) {
        return Sql.of("? and is_check and position > 0", Samples.readable(tx, caller, where));
    }
}
