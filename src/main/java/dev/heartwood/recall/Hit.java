package dev.heartwood.recall;

import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.Memory;
import dev.heartwood.search.Scored;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A memory and how well it matched. Scores compare only within one answer.")
public record Hit(Memory memory, double score) {
    /** In ranked order, without what the database no longer lets the caller have. */
    public static List<Hit> of(List<Scored> ranked, Map<ArtifactId, Memory> loaded) {
        return ranked.stream()
                .flatMap(scored -> Stream.ofNullable(loaded.get(scored.entry().id()))
                        .map(memory -> new Hit(memory, Math.round(scored.score() * 1e6) / 1e6)))
                .toList();
    }
}
