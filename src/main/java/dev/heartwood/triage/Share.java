package dev.heartwood.triage;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.memory.ArtifactId;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record Share(
        WorkareaId workareaId,

        @Schema(maxItems = 100, description = "The memories that the wrong answer used.")
        List<ArtifactId> memoryIds) {}
