package dev.heartwood.recall;

import dev.heartwood.memory.Memory;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record Recalled(
        @Schema(description = "Standing instructions from the target and its ancestors, root first.")
        List<Memory> steering,

        List<Hit> hits,

        @Schema(description = "The caller's pending versions in the target's subtree that were left out.")
        int ownHeld,

        @Schema(description = "Hits that did not fit in `max_tokens`, or in 16 MiB.")
        int omitted) {}
