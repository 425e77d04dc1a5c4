package dev.heartwood.access;

import static java.util.stream.Collectors.joining;

import dev.heartwood.store.Sql;
import dev.heartwood.store.TenantId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Where a workarea is in its tenant's tree: the ids from the root down to itself. */
public record Place(List<WorkareaId> path) {
    public Place {
        path = List.copyOf(path);
    }

    /** Reads the form of the {@code path} column, in which each id is followed by a slash. */
    public static Place parse(String column) {
        return new Place(Arrays.stream(column.split("/"))
                .map(UUID::fromString)
                .map(WorkareaId::new)
                .toList());
    }

    public String column() {
        return path.stream().map(id -> id.value() + "/").collect(joining());
    }

    public WorkareaId id() {
        return path.get(path.size() - 1);
    }

    public Optional<WorkareaId> parent() {
        return path.size() == 1 ? Optional.empty() : Optional.of(path.get(path.size() - 2));
    }

    public Place child(WorkareaId child) {
        return new Place(Stream.concat(path.stream(), Stream.of(child)).toList());
    }

    /** Whether this is {@code workarea} or lies beneath it. */
    public boolean within(WorkareaId workarea) {
        return path.contains(workarea);
    }

    /** Selects the workareas that this one covers as a target: itself, and those beneath it that are not private. */
    public Sql scopeSql(TenantId tenant) {
        return Sql.of("""
                select * from workarea where tenant_id = ? and id = ?
                union all select * from workarea where tenant_id = ? and open_path > ? and open_path < ?
                """, tenant, id(), tenant, column(), column() + "~");
    }

    /** {@link #scopeSql} as a condition on {@code workarea w}. */
    public Sql coversSql() {
        return Sql.of("(w.id = ? or (starts_with(w.path, ?) and not w.is_private))", id(), column());
    }

    /** Selects this workarea and all beneath it. It is a range because row security keeps LIKE from using the index. */
    public Sql subtreeSql(TenantId tenant) {
        return subtreeSql(tenant, "");
    }

    /** The part of it whose paths come after {@code after}. */
    public Sql subtreeSql(TenantId tenant, String after) {
        return Sql.of(
                "select * from workarea where tenant_id = ? and path >= ? and path > ? and path < ? and not erased",
                tenant,
                column(),
                after,
                column() + "~");
    }
}
