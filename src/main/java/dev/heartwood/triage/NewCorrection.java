package dev.heartwood.triage;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description =
                "With `text` that is not the reporter's, `claim_key`, `retire`, or a target that the report does not point to, the caller becomes an author too, and cannot approve it.")
public record NewCorrection(
        @Schema(description = "The memory that is wrong. Without it, the correction is a new memory.")
        Optional<ArtifactId> supersedes,

        @Schema(description = "The reporter's feedback if omitted.")
        Optional<String> text,

        @Schema(description = "Asks for `supersedes` to be demoted, with nothing in its place.")
        boolean retire,

        @Schema(description = "For a new memory.") Optional<String> claimKey,

        @Schema(description = "For a new memory; the report's workarea if omitted.")
        Optional<WorkareaId> workareaId,

        @Schema(description = "Those of the memory replaced if omitted.")
        List<String> terms,

        boolean dryRun,

        @Schema(description = "Submit it even if the edit leaves nobody who could approve it.")
        boolean acceptNoReviewer) {
    public NewCorrection {
        text = text.map(words -> Require.text("text", words, Require.MIB));
        if (retire && (supersedes.isEmpty() || text.isPresent())) {
            throw Refusal.invalid("retire", "needs `supersedes`, and cannot be sent with `text`.");
        }
        if (supersedes.isPresent() && (claimKey.isPresent() || workareaId.isPresent())) {
            throw Refusal.invalid(
                    claimKey.isPresent() ? "claim_key" : "workarea_id",
                    "cannot change when a memory is superseded. Leave it out.");
        }
    }
}
