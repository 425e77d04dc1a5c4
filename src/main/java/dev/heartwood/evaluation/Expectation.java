package dev.heartwood.evaluation;

import dev.heartwood.memory.ArtifactId;
import dev.heartwood.problem.Require;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "Names memories. One that recall returns meets it if every part that is given holds of it.")
public record Expectation(
        @Schema(description = "This version. Under `must_return`, a later version of its claim does as well.")
        Optional<ArtifactId> artifactId,

        @Schema(description = "Any version of a claim with this key.")
        Optional<String> claimKey,

        @Schema(description = "Its text has this in it, in any letter case.")
        Optional<String> contains) {
    public Expectation {
        claimKey = claimKey.map(key -> Require.label("claim_key", key));
        contains = contains.map(words -> Require.text("contains", words, Require.KIB));
    }

    static Expectation of(ArtifactId id) {
        return new Expectation(Optional.of(id), Optional.empty(), Optional.empty());
    }
}
