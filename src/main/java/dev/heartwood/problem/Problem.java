package dev.heartwood.problem;

import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "An RFC 9457 problem. Programs branch on `code`; `detail` gives the cause and the remedy.")
public record Problem(
        String type,
        String title,
        int status,
        String code,
        String detail,
        Optional<String> field,
        @Schema(description = "In seconds.") Optional<Integer> retryAfter,
        Optional<String> requestId) {

    public Problem inRequest(String id) {
        return new Problem(type, title, status, code, detail, field, retryAfter, Optional.of(id));
    }
}
