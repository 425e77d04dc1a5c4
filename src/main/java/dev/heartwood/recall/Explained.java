package dev.heartwood.recall;

import dev.heartwood.memory.Memory;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "What the provider ring's recall gives, and why each hit matched.")
public record Explained(List<Memory> steering, List<ExplainedHit> hits, int ownHeld, int omitted) {
    public record ExplainedHit(Memory memory, double score, Why why) {}

    public record Why(
            @Schema(description = "The query's words that the text has in some form.")
            List<String> words,

            @Schema(description = "BM25, if it has any of the query's words.")
            Optional<Double> wordScore,

            @Schema(description = "At most 1, if its meaning is related.")
            Optional<Double> similarity,

            @Schema(description = "It is here only because a neighbour in its thread matched.")
            boolean byThread,

            @Schema(description = "The part of the score that comes from a speaker or a time in the query.")
            double boost) {}
}
