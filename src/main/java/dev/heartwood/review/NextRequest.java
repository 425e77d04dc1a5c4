package dev.heartwood.review;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.problem.Require;
import dev.heartwood.store.Paging;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record NextRequest(
        WorkareaId workareaId,

        @Schema(minimum = "1", maximum = "200", description = "1 if omitted.")
        Optional<Integer> limit,

        @Schema(description = "Passes over everything up to the item that one of the caller's live serves showed.")
        Optional<ServeId> after,

        @Schema(
                description =
                        "Serves only this version, if the caller may judge it and nobody else is being served it.")
        Optional<ArtifactId> artifactId) {
    public NextRequest {
        limit = limit.map(items -> Require.between("limit", items, 1, Paging.MAX_LIMIT));
    }
}
