package dev.heartwood.vocabulary;

import dev.heartwood.access.WorkareaId;
import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A workarea with a permanent prefix. Its grants and its policy are the workarea's.")
public record Vocabulary(String prefix, WorkareaId workareaId, String name, Instant createdAt) {}
