package dev.heartwood.review;

import dev.heartwood.problem.Require;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record VerdictsRequest(
        @Schema(required = true, minItems = 1, maxItems = 1000)
        List<Verdict> verdicts) {
    public VerdictsRequest {
        verdicts = Require.batch("verdicts", verdicts);
    }
}
