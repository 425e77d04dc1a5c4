package dev.heartwood.observation.files;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.json.Json;
import dev.heartwood.observation.Omk;
import dev.heartwood.observation.Review;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** {@code review-state.json}. Other tools keep entries and fields of their own in it, which are left as they are. */
record ReviewState(Path file) {
    private static final String KIND = "observe-review-state";
    private static final String TARGET = "inbox_item";

    Optional<Review> of(String observationId) throws IOException {
        JsonNode entry = read().path("entries").path(TARGET + ":" + observationId);
        if (entry.isMissingNode() || entry.path("verdict").asText().equals("reviewed")) {
            return Optional.empty();
        }
        if (!Omk.isTime(entry.path("reviewedAt").asText())) {
            throw JsonFiles.damaged(file);
        }
        try {
            return Optional.of(Omk.READER.treeToValue(entry, Review.class));
        } catch (JsonProcessingException e) {
            throw JsonFiles.damaged(file);
        }
    }

    /** Call it with the file's lock. */
    void put(String observationId, Review review) throws IOException {
        ObjectNode state = read();
        state.withObjectProperty("entries")
                .putObject(TARGET + ":" + observationId)
                .put("targetType", TARGET)
                .put("targetId", observationId)
                .setAll(Json.tree(review));
        state.put("updatedAt", Collections.max(List.of(state.path("updatedAt").asText(), review.reviewedAt())));
        JsonFiles.write(file, state);
    }

    private ObjectNode read() throws IOException {
        return JsonFiles.read(
                        file,
                        ObjectNode.class,
                        state -> state.path("kind").asText().equals(KIND)
                                && state.path("schemaVersion").asInt() == 2
                                && state.path("entries").isObject())
                .orElseGet(() -> JsonNodeFactory.instance
                        .objectNode()
                        .put("kind", KIND)
                        .put("schemaVersion", 2)
                        .put("updatedAt", ""));
    }
}
