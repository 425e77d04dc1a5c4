package dev.heartwood.triage;

import dev.heartwood.memory.Memory;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A report beside what may have caused it. It has only what the caller may read.")
public record Triaged(
        Report report,

        @Schema(
                description =
                        "The likely culprits first: the memories that the report names, then what recall returns for it.")
        List<Suspect> suspects,

        List<Inbox.SimilarReport> similar,
        @Schema(description = "Newest first.") List<Memory> corrections,
        boolean mayTriage) {
    public record Suspect(
            Memory memory,

            @Schema(description = "The report names it, or an earlier version of its claim.")
            boolean cited,

            @Schema(description = "Its score, if recall returns it for the report's words.")
            Optional<Double> score) {}
}
