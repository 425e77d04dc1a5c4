package dev.heartwood.simulation;

import dev.heartwood.access.KeyId;
import dev.heartwood.problem.Require;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record NewSimulation(
        String label,

        @Schema(maxItems = 1000, description = "Keys that the caller manages.")
        List<KeyId> audience) {
    public NewSimulation {
        label = Require.label("label", label);
        audience = Require.atMost("audience", audience, Require.BATCH_ITEMS);
    }
}
