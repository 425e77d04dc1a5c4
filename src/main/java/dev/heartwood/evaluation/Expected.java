package dev.heartwood.evaluation;

import dev.heartwood.access.Caller;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.Content;
import dev.heartwood.memory.State;
import dev.heartwood.memory.Versions;
import dev.heartwood.memory.Visibility;
import dev.heartwood.store.Tx;
import dev.heartwood.triage.Case;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description =
                "An expectation as its viewer may see it. If it names a version that is closed to the viewer, it has no `artifact_id`.")
public record Expected(
        Optional<ArtifactId> artifactId,
        Optional<String> claimKey,
        Optional<String> contains,

        @Schema(description = "The version named, with the first 300 characters of its text.")
        Optional<Named> memory) {
    private static final int CHARACTERS = 300;

    public record Named(ArtifactId artifactId, String claimKey, State state, String text) {}

    /** A view for any of {@code all}. */
    static Function<List<Expectation>, List<Expected>> viewer(Tx tx, Caller caller, Stream<Expectation> all) {
        Map<ArtifactId, Named> named = new HashMap<>();
        Versions.forEach(
                tx,
                all.flatMap(each -> each.artifactId().stream()).toList(),
                Visibility.inspectable(caller),
                version -> {
                    Content said = version.open(tx);
                    named.put(
                            version.artifactId(),
                            new Named(
                                    version.artifactId(),
                                    said.claimKey(),
                                    version.state(),
                                    Case.opening(said.text(), CHARACTERS)));
                });
        return expectations -> expectations.stream()
                .map(each -> new Expected(
                        each.artifactId().filter(named::containsKey),
                        each.claimKey(),
                        each.contains(),
                        each.artifactId().map(named::get)))
                .toList();
    }
}
