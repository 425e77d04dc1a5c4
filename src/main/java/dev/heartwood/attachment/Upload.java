package dev.heartwood.attachment;

import dev.heartwood.memory.Digest;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record Upload(
        UploadId uploadId,
        UploadState state,
        Digest digest,
        String mediaType,
        long sizeBytes,

        @Schema(description = "The parts that arrived whole. To resume, send the others.")
        List<ReceivedPart> parts,

        @Schema(description = "When it is deleted, unless a memory cites it by then.")
        Optional<Instant> expiresAt) {
    public enum UploadState {
        OPEN,
        COMPLETE
    }

    public record ReceivedPart(int number, long sizeBytes) {}
}
