package dev.heartwood.memory;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.heartwood.problem.Refusal;
import dev.heartwood.store.Tx;
import java.util.Locale;
import java.util.regex.Pattern;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** Names an attachment by its bytes. It keeps the spelling that it was given in. */
@Schema(type = SchemaType.STRING, description = "A SHA-256 in hex, with or without `sha256:` before it.")
public record Digest(@JsonValue String value) {
    private static final Pattern FORM = Pattern.compile("(?i)(?:sha256:)?[0-9a-f]{64}");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Digest {
        if (!FORM.matcher(value).matches()) {
            throw Refusal.invalidScalar("must be a SHA-256 as 64 hex digits, with or without `sha256:` before it.");
        }
    }

    public String hex() {
        return value.substring(value.length() - 64).toLowerCase(Locale.ROOT);
    }

    /** What SQL may see of it. A plain hash would confirm a guess at the file. */
    public String keyed(Tx tx) {
        return tx.keys().digest("attachment", hex());
    }
}
