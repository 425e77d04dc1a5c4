package dev.heartwood.triage;

import static java.util.stream.Collectors.groupingBy;

import dev.heartwood.embedding.Embedder;
import dev.heartwood.embedding.Embedding;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.observation.Assessment;
import dev.heartwood.observation.Capture;
import dev.heartwood.observation.Observation;
import dev.heartwood.observation.database.Filing;
import dev.heartwood.observation.database.ObservationRow;
import dev.heartwood.observation.database.ReportRow;
import dev.heartwood.observation.database.ReportState;
import dev.heartwood.problem.Code;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A report with its records, newest first. They include the reporter's last relayed verdict, which no view shows. */
public record Case(ReportRow row, List<ObservationRow> records) {
    private static final int CAPTURES = 20;
    private static final int CORRECTIONS = 20;
    /** A long report says what it is about at its start. */
    private static final int EMBEDDED_CHARACTERS = 500;

    public static List<Case> load(Tx tx, List<ReportRow> rows) {
        Sql parts = Sql.of(
                "select * from observation_record where tenant_id = ? and observation_digest = wanted.digest",
                tx.tenant());
        BiFunction<String, Integer, Sql> last =
                (condition, most) -> Sql.of("(? and " + condition + " order by position desc limit ?)", parts, most);
        Sql judgement = last.apply("audience = wanted.audience and kind = 'judgement'", 1);
        Map<String, List<ObservationRow>> records = tx
                .largeSnapshots(
                        ObservationRow.class,
                        Sql.of(
                                """
    select distinct on (o.position) o.* from unnest(?::text[], ?::text[]) wanted (digest, audience)
      left join lateral ? judged on true
      cross join lateral (? union all ? union all ? union all ? union all ?) o
    order by o.position desc
    """,
                                rows.stream().map(row -> row.filing().digest()).toList(),
                                rows.stream()
                                        .map(row -> row.filing().audienceColumn())
                                        .toList(),
                                judgement,
                                judgement,
                                last.apply("audience = wanted.audience and kind = 'capture'", CAPTURES),
                                last.apply(
                                        "audience = wanted.audience and kind = 'capture' and position < judged.position",
                                        CAPTURES),
                                last.apply("audience = wanted.audience and kind = 'correction'", CORRECTIONS),
                                last.apply("kind = 'verdict'", 1)))
                .stream()
                .collect(groupingBy(record -> record.filing().digest()));
        return rows.stream()
                .map(row -> new Case(
                        row,
                        records.getOrDefault(row.filing().digest(), List.of()).stream()
                                .filter(record -> record.filing().equals(row.filing())
                                        || record.holds(ObservationRow.Part.VERDICT))
                                .toList()))
                // One that was erased or shared between the two queries has no captures here.
                .filter(loaded ->
                        loaded.parts(ObservationRow.Part.CAPTURE).findAny().isPresent())
                .toList();
    }

    public Filing filing() {
        return row.filing();
    }

    List<?> revision() {
        return List.of(row.state(), ObservationRow.revision(records));
    }

    Stream<ObservationRow> parts(ObservationRow.Part part) {
        return records.stream().filter(record -> record.holds(part));
    }

    List<Capture> captures(Tx tx) {
        return parts(ObservationRow.Part.CAPTURE)
                .map(record -> record.open(tx, Capture.class))
                .toList();
    }

    /** As its reviewers know it: the shared evidence, and a person's verdict. */
    public Observation observation(Tx tx) {
        return Observation.of(
                captures(tx),
                judgement()
                        .map(record ->
                                record.open(tx, ObservationRow.Given.class).review()));
    }

    /** Whether the last word, of a person on this report or of a model for the reporter, was that it is no real issue. */
    public boolean disowned(Tx tx) {
        return records.stream()
                .filter(record ->
                        record.holds(ObservationRow.Part.VERDICT) || record.holds(ObservationRow.Part.JUDGEMENT))
                .findFirst()
                .filter(record ->
                        record.open(tx, ObservationRow.Given.class).review().verdict() != Assessment.REAL_ISSUE)
                .isPresent();
    }

    public void requireRealIssue() {
        if (row.state() != ReportState.REAL_ISSUE) {
            throw Code.OBSERVATION_REVIEW_REQUIRED.refusal(
                    "A person must first call this a real_issue, with POST /v2/observations/{id}/review. A verdict given over MCP does not count.");
        }
    }

    public List<ObservationRow.Corrected> corrections(Tx tx) {
        return parts(ObservationRow.Part.CORRECTION)
                .map(record -> record.open(tx, ObservationRow.Corrected.class))
                .toList();
    }

    List<ArtifactId> cited() {
        return parts(ObservationRow.Part.CAPTURE)
                .flatMap(record -> record.memoryIds().stream())
                .distinct()
                .toList();
    }

    Embedding meaning(Tx tx, Embedder embedder) {
        return Embedding.read(row.meaning(
                tx,
                embedder.modelId(),
                () -> embedder.query(opening(captures(tx).get(0).userFeedback(), EMBEDDED_CHARACTERS))
                        .bytes()));
    }

    public static String opening(String text, int characters) {
        return text.substring(
                0, text.offsetByCodePoints(0, Math.min(characters, text.codePointCount(0, text.length()))));
    }

    Report view(Tx tx, Set<ArtifactId> visible, Optional<UUID> group) {
        Observation observation = observation(tx);
        return new Report(
                row.id(),
                observation.observationId(),
                filing().reporter(),
                filing().audience(),
                observation.skillName(),
                observation.artifactVersion(),
                observation.evidence().get(0).userFeedback(),
                observation.evidence().stream()
                        .map(each -> new Report.Captured(
                                each.captureId(),
                                each.payloadHash(),
                                Instant.parse(each.capturedAt()),
                                each.evidenceSnippet()))
                        .toList(),
                cited().stream().filter(visible::contains).toList(),
                row.occurrences(),
                row.createdAt(),
                Instant.parse(observation.lastSeen()),
                row.state(),
                observation
                        .review()
                        .map(review -> new Report.HumanVerdict(
                                review.verdict(),
                                judgement().orElseThrow().author(),
                                Instant.parse(review.reviewedAt()),
                                review.note())),
                group);
    }

    private Optional<ObservationRow> judgement() {
        return parts(ObservationRow.Part.JUDGEMENT).findFirst();
    }
}
