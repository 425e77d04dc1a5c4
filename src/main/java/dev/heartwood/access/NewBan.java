package dev.heartwood.access;

import dev.heartwood.problem.Require;
import java.util.Optional;

public record NewBan(String principal, Optional<String> reason, boolean dryRun) {
    public NewBan {
        principal = Require.name("principal", principal);
        reason = Require.reason(reason);
    }
}
