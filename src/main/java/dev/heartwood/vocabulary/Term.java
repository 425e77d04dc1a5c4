package dev.heartwood.vocabulary;

import dev.heartwood.json.Json;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.Version;
import dev.heartwood.store.Tx;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record Term(
        @Schema(description = "PREFIX:name") String termId,
        String label,
        List<String> synonyms,
        Optional<String> definition,
        List<String> isA,
        boolean deprecated,
        Optional<String> replacedBy,
        Optional<String> iri,
        ArtifactId artifactId) {
    static Term of(Tx tx, Version version) {
        NewTerm stored = Json.read(Json.bytes(version.open(tx).metadata()), NewTerm.class);
        return new Term(
                stored.name(),
                stored.label(),
                stored.synonyms(),
                stored.definition(),
                stored.isA(),
                stored.deprecated(),
                stored.replacedBy(),
                stored.iri(),
                version.artifactId());
    }
}
