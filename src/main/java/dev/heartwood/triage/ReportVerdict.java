package dev.heartwood.triage;

import dev.heartwood.observation.Assessment;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record ReportVerdict(
        Assessment verdict,

        @Schema(maxLength = 500, description = "The reporter sees it.")
        Optional<String> note) {
    public ReportVerdict {
        note = note.filter(text -> !text.isBlank());
    }
}
