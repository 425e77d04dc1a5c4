package dev.heartwood.memory;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.access.Bans;
import dev.heartwood.access.Caller;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.json.Json;
import dev.heartwood.problem.Code;
import dev.heartwood.problem.Refusal;
import dev.heartwood.scan.Finding;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Checks one author's submissions, and changes nothing. It remembers what it has looked up, for a batch's sake. */
public final class Examiner {
    private final Tx tx;
    private final Caller author;
    private final Map<WorkareaId, TermMode> modes;
    private final Set<String> notBanned;
    private final Set<String> citableTerms = new HashSet<>();

    Examiner(Tx tx, Caller author) {
        this(tx, author, new HashMap<>(), new HashSet<>());
    }

    private Examiner(Tx tx, Caller author, Map<WorkareaId, TermMode> modes, Set<String> notBanned) {
        this.tx = tx;
        this.author = author;
        this.modes = modes;
        this.notBanned = notBanned;
    }

    /** Shares only what is the same for every author. */
    Examiner as(Caller other) {
        return new Examiner(tx, other, modes, notBanned);
    }

    /** Refuses a banned author. */
    public TermMode enter(WorkareaId workarea) {
        if (!modes.containsKey(workarea) || !notBanned.contains(author.principal())) {
            lookAhead(Set.of(workarea), List.of(author.principal()));
        }
        if (!notBanned.contains(author.principal())) {
            throw Bans.refusal();
        }
        return requireNonNull(modes.get(workarea));
    }

    /** Looks up in one round trip what {@link #enter} needs for these, unless one of the principals is banned. */
    void lookAhead(Set<WorkareaId> workareas, List<String> principals) {
        for (Object[] row : tx.values(
                Object[].class,
                Sql.of(
                        "select id, vocabulary_mode, exists (?) from workarea where tenant_id = ? and ?",
                        Bans.inForce(tx, principals),
                        tx.tenant(),
                        Sql.anyId("id", workareas)))) {
            modes.put(new WorkareaId((UUID) row[0]), Json.constant(TermMode.class, (String) row[1]));
            if (!(Boolean) row[2]) {
                notBanned.addAll(principals);
            }
        }
    }

    /** For a term, a mapping, a release or a manifest, which cite nothing. */
    public Examined structured(WorkareaId workarea, String claimKey, String text, ObjectNode metadata) {
        enter(workarea);
        Submission submission = Submission.of(text, metadata);
        return new Examined(Content.of(submission, claimKey, submission.scan(), tx.now()), Set.of(), Optional.empty());
    }

    /** {@code inherited} is the simulation of the version that it replaces. */
    public Examined prose(
            WorkareaId workarea, Submission submission, String claimKey, Optional<SimulationId> inherited) {
        TermMode mode = enter(workarea);
        List<Finding> findings = submission.scan();
        requireTerms(mode, submission.terms());
        List<Optional<SimulationId>> simulations = new ArrayList<>(List.of(inherited, submission.simulationId()));
        simulations.addAll(simulationsOf(submission.derivesFrom()));
        Set<UUID> uploads = submission.attachments().stream()
                .map(digest -> Attached.find(tx, author, digest, Visibility.readable(author))
                        .orElseThrow(Attached::missing))
                .collect(toSet());
        return new Examined(Content.of(submission, claimKey, findings, tx.now()), uploads, only(simulations));
    }

    /** Whatever derives from a simulated version is simulated too. */
    Optional<SimulationId> only(List<Optional<SimulationId>> named) {
        List<SimulationId> simulations =
                named.stream().flatMap(Optional::stream).distinct().toList();
        simulations.forEach(simulation -> Audience.requireRunning(tx, author, simulation));
        if (simulations.size() > 1) {
            throw Refusal.invalid(
                    "simulation_id", "must be the same for a memory, its sources and the version that it replaces.");
        }
        return simulations.stream().findFirst();
    }

    private List<Optional<SimulationId>> simulationsOf(List<ArtifactId> sources) {
        if (sources.isEmpty()) {
            return List.of();
        }
        List<Object[]> found = tx.values(
                Object[].class,
                Versions.select(tx, Sql.of("v.id, v.simulation_id::uuid"), sources, Visibility.citable(author)));
        if (found.size() < sources.size()) {
            throw Refusal.notFound("memory in `derives_from`");
        }
        return found.stream()
                .map(row -> Optional.ofNullable((UUID) row[1]).map(SimulationId::new))
                .toList();
    }

    private void requireTerms(TermMode mode, List<String> terms) {
        if (mode == TermMode.OFF && !terms.isEmpty()) {
            throw Refusal.invalid(
                    "terms", "cannot be cited in this workarea, whose vocabulary mode is off. Leave it out.");
        }
        if (mode == TermMode.REQUIRE && terms.isEmpty()) {
            throw Code.TERMS_REQUIRED.refusal(
                    "Each memory in this workarea must cite a term. Find one with oml_vocab or GET /v2/vocabularies/suggest, and name it in `terms`.");
        }
        for (String term : terms) {
            if (!citableTerms.contains(term)) {
                JsonNode definition =
                        TermLinks.requireServed(tx, author, term).open(tx).metadata();
                if (definition.path("deprecated").asBoolean()) {
                    throw Code.TERM_DEPRECATED.refusal("The term " + term + " is deprecated. Cite "
                            + definition.path("replaced_by").asText("another") + " instead.");
                }
                citableTerms.add(term);
            }
        }
    }
}
