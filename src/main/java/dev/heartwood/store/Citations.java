package dev.heartwood.store;

import static java.util.stream.Collectors.joining;

import dev.heartwood.json.Identifier;
import java.util.Collection;
import java.util.UUID;
import java.util.stream.Stream;

/** The column {@code cites}: the ids that a sealed record names, by which erasure finds it. */
public final class Citations {
    private Citations() {}

    public static String column(Stream<UUID> ids) {
        return ids.map(UUID::toString).collect(joining(" "));
    }

    public static Stream<UUID> read(String column) {
        return Stream.of(column.split(" ")).filter(id -> !id.isEmpty()).map(UUID::fromString);
    }

    /** "is true" keeps the planner from making a join of it, which would go through the ids again for every row. */
    public static Sql includeAny(Collection<? extends Identifier> ids) {
        return Sql.of(
                "cites <> '' and exists (select from unnest(string_to_array(cites, ' ')) cited where (cited in (select unnest(?::text[]))) is true offset 0)",
                ids);
    }
}
