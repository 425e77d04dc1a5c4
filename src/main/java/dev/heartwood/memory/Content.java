package dev.heartwood.memory;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.scan.Finding;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The sealed part of a version. Its JSON is a stored format: a new component must be optional. */
public record Content(
        String text,
        String claimKey,
        List<String> tags,
        ObjectNode metadata,
        List<ArtifactId> derivesFrom,
        List<Digest> attachments,
        List<String> terms,
        Optional<Instant> validFrom,
        Optional<Instant> validUntil,
        Optional<String> thread,
        Optional<String> speaker,
        Instant occurredAt,
        List<Finding> findings) {

    static Content of(Submission submission, String claimKey, List<Finding> findings, Instant now) {
        return new Content(
                submission.text(),
                claimKey,
                submission.tags(),
                submission.metadata().orElseGet(JsonNodeFactory.instance::objectNode),
                submission.derivesFrom(),
                submission.attachments(),
                submission.terms(),
                submission.validFrom(),
                submission.validUntil(),
                submission.thread(),
                submission.speaker(),
                submission.occurredAt().orElse(now),
                findings);
    }

    public Content derivedFrom(List<ArtifactId> sources) {
        return new Content(
                text,
                claimKey,
                tags,
                metadata,
                sources,
                attachments,
                terms,
                validFrom,
                validUntil,
                thread,
                speaker,
                occurredAt,
                findings);
    }

    static Content retirement(String claimKey, Instant now) {
        return new Content(
                "",
                claimKey,
                List.of(),
                JsonNodeFactory.instance.objectNode(),
                List.of(),
                List.of(),
                List.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                now,
                List.of());
    }
}
