package dev.heartwood.attachment;

import dev.heartwood.memory.Digest;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import java.util.regex.Pattern;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record NewUpload(
        @Schema(description = "Such as application/pdf.") String mediaType,
        @Schema(minimum = "1", maximum = "67108864") long sizeBytes,
        Digest expectedDigest) {
    public static final int MAX_BYTES = 64 * Require.MIB;

    private static final Pattern MEDIA_TYPE =
            Pattern.compile("[\\w!#$&^.+-]{1,127}/[\\w!#$&^.+-]{1,127}(?: ?;[ -~]{1,200})?");

    public NewUpload {
        if (!MEDIA_TYPE.matcher(mediaType).matches()) {
            throw Refusal.invalid("media_type", "must be like application/pdf or text/plain; charset=utf-8.");
        }
        if (sizeBytes > MAX_BYTES) {
            throw Refusal.tooLarge("size_bytes", "64 MiB");
        }
        if (sizeBytes < 1) {
            throw Refusal.invalid("size_bytes", "must be at least 1.");
        }
    }
}
