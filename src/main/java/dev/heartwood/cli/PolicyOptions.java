package dev.heartwood.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

final class PolicyOptions {
    @Option(names = "--approvals", paramLabel = "N", description = "How many different principals must approve.")
    @Nullable
    Integer approvals;

    @Option(
            names = "--non-human-reviewers",
            negatable = true,
            description = "Whether an agent's or a service's verdict counts.")
    @Nullable
    Boolean nonHumanReviewers;

    @Option(
            names = "--held-expiry-seconds",
            paramLabel = "N",
            description = "How long a version stays held; 0 for ever.")
    @Nullable
    Integer heldExpirySeconds;

    @Option(
            names = "--private",
            negatable = true,
            description = "Recalled, listed and reviewed only as the exact target.")
    @Nullable
    Boolean isPrivate;

    @Option(
            names = "--shared-down",
            negatable = true,
            description = "Its memories join the recall of everything beneath it.")
    @Nullable
    Boolean sharedDown;

    @Option(names = "--vocabulary-mode", paramLabel = "MODE", description = "off, annotate or require.")
    @Nullable
    String vocabularyMode;

    ObjectNode json() {
        return ClientCommand.body()
                .put("approvals", approvals)
                .put("non_human_reviewers", nonHumanReviewers)
                .put("held_expiry_seconds", heldExpirySeconds)
                .put("private", isPrivate)
                .put("shared_down", sharedDown)
                .put("vocabulary_mode", vocabularyMode)
                .removeNulls();
    }
}
