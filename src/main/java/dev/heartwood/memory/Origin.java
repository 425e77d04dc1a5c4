package dev.heartwood.memory;

import dev.heartwood.access.WorkareaId;
import java.util.Optional;
import java.util.UUID;

/**
 * Where a new version belongs.
 *
 * @param forHumans only a human's verdict may count, whatever its own text is like
 */
public record Origin(UUID id, WorkareaId workarea, Kind kind, Optional<ArtifactId> supersedes, boolean forHumans) {
    /** Taking a standing instruction away steers as much as adding one. */
    public static Origin of(WorkareaId workarea, Kind kind, Optional<Version> tip) {
        return new Origin(
                UUID.randomUUID(),
                workarea,
                kind,
                tip.map(Version::artifactId),
                tip.filter(replaced -> replaced.kind() == Kind.STEERING).isPresent());
    }
}
