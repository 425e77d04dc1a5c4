package dev.heartwood.vocabulary;

import dev.heartwood.json.Json;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.Version;
import dev.heartwood.store.Tx;

public record Mapping(String subject, NewMapping.Match predicate, String object, ArtifactId artifactId) {
    static Mapping of(Tx tx, Version version) {
        NewMapping stored = Json.read(Json.bytes(version.open(tx).metadata()), NewMapping.class);
        return new Mapping(stored.subject(), stored.predicate(), stored.object(), version.artifactId());
    }
}
