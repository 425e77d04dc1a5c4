package dev.heartwood.vocabulary;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.memory.TermLinks;
import dev.heartwood.problem.Refusal;
import dev.heartwood.workarea.OwnPolicy;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record NewVocabulary(
        @Schema(description = "A letter, then at most 31 letters, digits, _ and -.")
        String prefix,

        @Schema(description = "The new workarea's; the prefix if omitted.")
        Optional<String> name,

        WorkareaId parentId,
        Optional<OwnPolicy> policy) {
    public NewVocabulary {
        if (!prefix.matches(TermLinks.PREFIX) || prefix.equalsIgnoreCase("suggest")) {
            throw Refusal.invalid(
                    "prefix", "must be a letter followed by at most 31 letters, digits, _ and -, and not `suggest`.");
        }
    }
}
