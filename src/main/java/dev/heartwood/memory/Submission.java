package dev.heartwood.memory;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import dev.heartwood.scan.Finding;
import dev.heartwood.scan.Scan;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "Something to remember. It is held until another principal approves it.")
public record Submission(
        @Schema(description = "At most 1 MiB of UTF-8.") String text,

        @Schema(description = "Names the claim within its workarea. Generated if omitted.")
        Optional<String> claimKey,

        Optional<Kind> kind,
        @Schema(maxItems = 64) List<String> tags,

        @Schema(type = SchemaType.OBJECT, implementation = Object.class, description = "At most 16 KiB.")
        Optional<ObjectNode> metadata,

        @Schema(maxItems = 100, description = "Required for a `derived_fact`.")
        List<ArtifactId> derivesFrom,

        @Schema(
                maxItems = 32,
                description = "The digests of completed uploads, or of attachments that the caller can read.")
        List<Digest> attachments,

        @Schema(maxItems = 32, description = "Approved terms, as PREFIX:name.")
        List<String> terms,

        @Schema(description = "A simulation whose audience has the caller. It follows from the sources if omitted.")
        Optional<SimulationId> simulationId,

        Optional<Instant> validFrom,
        Optional<Instant> validUntil,

        @Schema(description = "Within a thread, submission order is conversation order.")
        Optional<String> thread,

        Optional<String> speaker,

        @Schema(description = "Defaults to the time of submission.")
        Optional<Instant> occurredAt) {

    public Submission {
        text = Require.text("text", text, Require.MIB);
        claimKey = claimKey.map(key -> Require.label("claim_key", key));
        tags = Labels.tags(tags);
        metadata = metadata.map(Labels::metadata);
        derivesFrom = Require.atMost("derives_from", derivesFrom, 100).stream()
                .distinct()
                .toList();
        attachments = Require.atMost("attachments", attachments, 32).stream()
                .distinct()
                .toList();
        terms = TermLinks.ids("terms", terms);
        if (kind.filter(given -> !given.isProse()).isPresent()) {
            throw Refusal.invalid("kind", "must be one of: memory, derived_fact, steering.");
        }
        thread = thread.map(name -> Require.label("thread", name));
        speaker = speaker.map(name -> Require.label("speaker", name));
        if (validFrom.isPresent() && validUntil.isPresent() && !validUntil.get().isAfter(validFrom.get())) {
            throw Refusal.invalid("valid_until", "must be after `valid_from`.");
        }
    }

    static Submission of(String text, ObjectNode metadata) {
        return new Submission(
                text,
                Optional.empty(),
                Optional.empty(),
                List.of(),
                Optional.of(metadata),
                List.of(),
                List.of(),
                List.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
    }

    /** Every field in which an author can put words. */
    List<Finding> scan() {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put("text", text);
        claimKey.ifPresent(key -> fields.put("claim_key", key));
        fields.put("tags", String.join("\n", tags));
        metadata.ifPresent(
                object -> fields.put("metadata", Labels.lines("", object).collect(joining("\n"))));
        thread.ifPresent(name -> fields.put("thread", name));
        speaker.ifPresent(name -> fields.put("speaker", name));
        return fields.entrySet().stream()
                .filter(field -> !field.getValue().isEmpty())
                .flatMap(field -> Scan.examine(field.getKey(), field.getValue()).stream())
                .toList();
    }
}
