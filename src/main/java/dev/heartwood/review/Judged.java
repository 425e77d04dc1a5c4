package dev.heartwood.review;

import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.Lifecycle;
import dev.heartwood.memory.State;
import dev.heartwood.problem.Problem;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "Either `artifact_id` and `state`, or `error`.")
public record Judged(
        Optional<ArtifactId> artifactId,
        Optional<State> state,
        Optional<Integer> version,

        @Schema(description = "After an approval that leaves it held, how many more it needs.")
        Optional<Integer> approvalsMissing,

        Optional<Problem> error) {
    static Judged rejected(ArtifactId id) {
        return new Judged(
                Optional.of(id), Optional.of(State.REJECTED), Optional.empty(), Optional.empty(), Optional.empty());
    }

    static Judged approved(ArtifactId id, Lifecycle.Approved result) {
        return new Judged(
                Optional.of(id),
                Optional.of(result.number().isPresent() ? State.PROMOTED : State.HELD),
                result.number(),
                Optional.of(result.missing()).filter(missing -> missing > 0),
                Optional.empty());
    }

    static Judged refused(Problem problem) {
        return new Judged(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), Optional.of(problem));
    }
}
