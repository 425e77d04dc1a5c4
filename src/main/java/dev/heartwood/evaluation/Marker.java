package dev.heartwood.evaluation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.util.ULocale;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.Content;
import dev.heartwood.memory.Versions;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Holds what recall returned against what checks expect. It keeps of each version only which expectations it meets. */
final class Marker {
    private final Map<ArtifactId, Standing> standings = new HashMap<>();
    /** For a returned version, those erased ones before it in its claim that a check names. */
    private final Map<ArtifactId, Set<ArtifactId>> erasedBefore = new HashMap<>();

    private record Standing(WorkareaId workarea, String claimKey, long position, Set<String> phrases) {}

    /** {@code returned} has every id that will be asked about. */
    Marker(Tx tx, List<SampleContent> checks, Set<ArtifactId> returned) {
        Set<String> phrases = checks.stream()
                .flatMap(SampleContent::expectations)
                .flatMap(each -> each.contains().stream())
                .map(Marker::fold)
                .collect(toSet());
        List<ArtifactId> named =
                checks.stream().flatMap(check -> check.named().stream()).toList();
        Versions.forEach(
                tx,
                Stream.concat(returned.stream(), named.stream()).toList(),
                Sql.of("v.state <> 'erased'"),
                version -> {
                    Content said = version.open(tx);
                    String text = fold(said.text());
                    standings.put(
                            version.artifactId(),
                            new Standing(
                                    version.workarea(),
                                    said.claimKey(),
                                    version.position(),
                                    phrases.stream().filter(text::contains).collect(toSet())));
                });
        List<ArtifactId> erased =
                named.stream().filter(id -> !standings.containsKey(id)).toList();
        if (!erased.isEmpty()) {
            traceBack(tx, returned, erased);
        }
    }

    /** Erasure takes a version's claim key, but its successors still say what they replaced. */
    private void traceBack(Tx tx, Set<ArtifactId> returned, List<ArtifactId> erased) {
        Sql pairs = Sql.of("""
                with recursive earlier (hit, id) as (
                  select hit, hit from unnest(?::uuid[]) hit
                  union
                  select e.hit, v.supersedes::uuid from earlier e,
                    lateral (select supersedes from memory_version where tenant_id = ? and id = e.id limit 1) v)
                select hit, id from earlier where ?
                """, returned, tx.tenant(), Sql.anyId("id", erased));
        for (Object[] pair : tx.values(Object[].class, pairs)) {
            erasedBefore
                    .computeIfAbsent(new ArtifactId((UUID) pair[0]), hit -> new HashSet<>())
                    .add(new ArtifactId((UUID) pair[1]));
        }
    }

    List<Expectation> missing(SampleContent check, List<ArtifactId> returned) {
        return check.mustReturn().stream()
                .filter(wanted -> returned.stream()
                        .noneMatch(id -> describes(wanted, id)
                                && wanted.artifactId()
                                        .map(named -> isOrFollows(id, named))
                                        .orElse(true)))
                .toList();
    }

    List<Expectation> unwanted(SampleContent check, List<ArtifactId> returned) {
        return check.mustNotReturn().stream()
                .filter(barred -> returned.stream()
                        .anyMatch(id -> describes(barred, id)
                                && barred.artifactId().map(id::equals).orElse(true)))
                .toList();
    }

    boolean passes(SampleContent check, List<ArtifactId> returned) {
        return missing(check, returned).isEmpty() && unwanted(check, returned).isEmpty();
    }

    private boolean describes(Expectation expectation, ArtifactId id) {
        Standing hit = standings.get(id);
        return hit != null
                && expectation.claimKey().map(hit.claimKey()::equals).orElse(true)
                && expectation
                        .contains()
                        .map(Marker::fold)
                        .map(hit.phrases()::contains)
                        .orElse(true);
    }

    private boolean isOrFollows(ArtifactId id, ArtifactId named) {
        Standing hit = requireNonNull(standings.get(id));
        Standing first = standings.get(named);
        if (first == null) {
            return erasedBefore.getOrDefault(id, Set.of()).contains(named);
        }
        return hit.workarea().equals(first.workarea())
                && hit.claimKey().equals(first.claimKey())
                && hit.position() >= first.position();
    }

    private static String fold(String text) {
        // String.toLowerCase takes quadratic time over a run of "İ" or "Σ".
        return UCharacter.toLowerCase(ULocale.ROOT, text);
    }
}
