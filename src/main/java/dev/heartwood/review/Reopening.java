package dev.heartwood.review;

import dev.heartwood.memory.ArtifactId;
import dev.heartwood.problem.Require;
import java.util.Optional;

public record Reopening(ArtifactId artifactId, Optional<String> reason) {
    public Reopening {
        reason = Require.reason(reason);
    }
}
