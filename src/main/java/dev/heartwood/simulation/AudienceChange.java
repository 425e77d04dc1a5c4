package dev.heartwood.simulation;

import dev.heartwood.access.KeyId;
import dev.heartwood.problem.Require;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "`audience` replaces the keys. `add` and `remove` change them.")
public record AudienceChange(Optional<List<KeyId>> audience, List<KeyId> add, List<KeyId> remove) {
    List<KeyId> appliedTo(List<KeyId> before) {
        Set<KeyId> removed = Set.copyOf(remove);
        return Require.atMost(
                "audience",
                Stream.concat(audience.orElse(before).stream(), add.stream())
                        .filter(key -> !removed.contains(key))
                        .distinct()
                        .toList(),
                Require.BATCH_ITEMS);
    }
}
