package dev.heartwood.observation;

import dev.heartwood.problem.Refusal;
import java.util.Optional;

/** What a user chose to report. */
@CamelCase
public record CaptureInput(
        String skillName,
        String userFeedback,
        boolean confirmedByUser,
        Optional<String> evidenceSnippet,
        Optional<String> artifactVersion,
        Optional<String> artifactHash,
        Optional<String> cwd,
        Optional<String> sourceConversationId,
        Optional<String> sourceTurnId,
        Optional<String> captureId,
        Optional<Sharing> sharing) {

    public CaptureInput {
        if (!confirmedByUser) {
            throw Refusal.invalid(
                    "confirmedByUser",
                    "must be true. Ask the user whether to record this, and call again only if they agree.");
        }
        skillName = Omk.text("skillName", skillName, 120);
        userFeedback = Omk.text("userFeedback", userFeedback, 4000);
        evidenceSnippet = Omk.text("evidenceSnippet", evidenceSnippet, 8000);
        artifactVersion = Omk.text("artifactVersion", artifactVersion, 256);
        artifactHash = Omk.text("artifactHash", artifactHash, 256);
        cwd = Omk.text("cwd", cwd, 2048);
        sourceConversationId = Omk.text("sourceConversationId", sourceConversationId, 512);
        sourceTurnId = Omk.text("sourceTurnId", sourceTurnId, 512);
        captureId = Omk.text("captureId", captureId, 512);
    }
}
