package dev.heartwood.memory;

import dev.heartwood.store.Sql;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "The last four are not submitted as memories, and are never recalled.")
public enum Kind {
    MEMORY,
    DERIVED_FACT,
    STEERING,
    TERM,
    MAPPING,
    RELEASE,
    /** The manifest of an import. */
    DATASET;

    /** {@link #isProse} on {@code memory_version v}. */
    public static final Sql PROSE = Sql.of("v.kind in ('memory', 'derived_fact', 'steering')");

    public boolean isProse() {
        return this == MEMORY || this == DERIVED_FACT || this == STEERING;
    }
}
