package dev.heartwood.erasure;

import dev.heartwood.problem.Require;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record ObservationErasure(
        @Schema(description = "Whose observation it is, if not the caller's. That needs an admin at the root.")
        Optional<String> principal,

        Optional<String> reason,
        boolean dryRun,

        @Schema(description = "Also erase its corrections, as far as the caller administers them.")
        boolean includeDerived) {
    public ObservationErasure {
        principal = principal.map(name -> Require.name("principal", name));
        reason = Require.reason(reason);
    }
}
