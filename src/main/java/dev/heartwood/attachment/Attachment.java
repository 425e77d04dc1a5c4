package dev.heartwood.attachment;

import dev.heartwood.memory.Digest;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A file, as its uploader announced it.")
public record Attachment(Digest digest, String mediaType, long sizeBytes) {}
