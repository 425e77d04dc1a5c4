package dev.heartwood.claim;

import static java.util.stream.Collectors.toSet;

import dev.heartwood.access.Caller;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.Lineage;
import dev.heartwood.memory.Version;
import dev.heartwood.memory.Versions;
import dev.heartwood.memory.Visibility;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import dev.heartwood.proposal.ProposalId;
import dev.heartwood.proposal.Proposals;
import dev.heartwood.store.Paging;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** How far to follow links, in both directions, from some memories. Depth 0 fetches just those. */
public record Walk(List<ArtifactId> roots, int depth, int limit) {
    public static final int MAX_DEPTH = 10;
    public static final int DEFAULT_DEPTH = 3;

    public Walk {
        roots = Require.atMost("roots", roots.stream().distinct().toList(), Paging.MAX_LIMIT);
        Require.between("depth", depth, 0, MAX_DEPTH);
        Require.between("limit", limit, 1, Paging.MAX_LIMIT);
        if (roots.isEmpty()) {
            throw Refusal.invalid("roots", "must name at least one memory.");
        }
    }

    /** Nearest first, and only through versions that are {@code visible}. */
    Graph through(Tx tx, Caller caller, Sql visible) {
        Map<ArtifactId, Version> found = new LinkedHashMap<>();
        Set<Lineage.Step> steps = new LinkedHashSet<>();
        Collection<ArtifactId> next = roots;
        boolean truncated = false;
        for (int distance = 0; distance <= depth && !next.isEmpty() && !truncated; distance++) {
            Versions.Run run = Versions.runAmong(tx, next, visible, limit - found.size());
            run.versions().forEach(version -> found.put(version.artifactId(), version));
            truncated = run.more()
                    || found.values().stream().mapToLong(Version::sealedBytes).sum() > Versions.ANSWER_BYTES;
            List<Lineage.Step> here = Lineage.stepsAt(
                    tx, run.versions().stream().map(Version::artifactId).toList());
            steps.addAll(here);
            next = here.stream()
                    .flatMap(step -> Stream.of(step.from(), step.to()))
                    .filter(id -> !found.containsKey(id))
                    .collect(toSet());
        }
        steps.removeIf(step -> !found.containsKey(step.from()) || !found.containsKey(step.to()));
        Map<String, String> labels = Proposals.labels(
                tx,
                steps.stream()
                        .filter(Lineage.Step::isEdge)
                        .map(Lineage.Step::link)
                        .toList());
        List<Graph.Link> links = steps.stream()
                .map(step -> new Graph.Link(
                        step.from(),
                        step.to(),
                        labels.getOrDefault(step.link(), step.link()),
                        Optional.of(step)
                                .filter(Lineage.Step::isEdge)
                                .map(edge -> new ProposalId(UUID.fromString(edge.link())))))
                .toList();
        return new Graph(Visibility.show(tx, caller, List.copyOf(found.values())), links, truncated);
    }
}
