package dev.heartwood.observation;

import dev.heartwood.problem.Require;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The workarea whose reviewers may see a capture, if any, and the memories that the wrong answer used. */
@CamelCase
public record Sharing(Optional<UUID> reviewersOf, List<UUID> memoryIds) {
    public Sharing {
        memoryIds = Require.atMost("memoryIds", memoryIds, 100).stream()
                .distinct()
                .sorted()
                .toList();
    }
}
