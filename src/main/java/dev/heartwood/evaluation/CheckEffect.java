package dev.heartwood.evaluation;

import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "What approving this item alone would do to the checks, by the real ranking.")
public record CheckEffect(
        List<Check> fixes,
        List<Check> breaks,
        @Schema(description = "How many checks were tried.") int considered,

        @Schema(description = "How many were not: those past the newest 200, or all of them for an import.")
        int unchecked) {
    public record Check(
            SampleId id,
            String sampleId,

            @Schema(description = "Its first 300 characters.")
            String prompt) {}
}
