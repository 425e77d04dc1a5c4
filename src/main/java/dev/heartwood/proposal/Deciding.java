package dev.heartwood.proposal;

import dev.heartwood.problem.Require;
import java.util.Optional;

public record Deciding(Optional<String> reason) {
    public Deciding {
        reason = Require.reason(reason);
    }
}
