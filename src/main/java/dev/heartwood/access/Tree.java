package dev.heartwood.access;

import static java.util.stream.Collectors.toMap;

import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds workareas in the tenant's tree, whoever is asking. Erased ones keep their places. */
public final class Tree {
    private Tree() {}

    public static Optional<Site> find(Tx tx, WorkareaId id) {
        return select(tx, Sql.of("id = ?", id)).findFirst();
    }

    /** For an id that the database itself gave. */
    public static Site site(Tx tx, WorkareaId id) {
        return find(tx, id).orElseThrow();
    }

    public static Map<WorkareaId, Site> sites(Tx tx, Collection<WorkareaId> ids) {
        return ids.isEmpty()
                ? Map.of()
                : select(tx, Sql.anyId("id", Set.copyOf(ids)))
                        .collect(toMap(site -> site.place().id(), site -> site));
    }

    /** The workarea and its ancestors, or nothing if it does not exist. */
    public static Map<WorkareaId, Site> alongPath(Tx tx, WorkareaId id) {
        return select(
                        tx,
                        Sql.of(
                                "id = any((select string_to_array(rtrim(path, '/'), '/')::uuid[] from (?) w)::uuid[])",
                                only(tx, id)))
                .collect(toMap(site -> site.place().id(), site -> site));
    }

    static Map<WorkareaId, Place> findAll(Tx tx, Collection<WorkareaId> ids) {
        return sites(tx, ids).values().stream().map(Site::place).collect(toMap(Place::id, place -> place));
    }

    /** Locks the chain, so that the workarea stays as it is found until the commit, and refuses if it takes no changes. */
    public static Site lockForChange(Tx tx, WorkareaId id) {
        tx.chain().lock();
        Site site = site(tx, id);
        site.requireUnfrozen();
        return site;
    }

    public static void lockAllForChange(Tx tx, Collection<WorkareaId> ids) {
        tx.chain().lock();
        sites(tx, ids).values().forEach(Site::requireUnfrozen);
    }

    /** Selects one workarea. */
    public static Sql only(Tx tx, WorkareaId id) {
        return Sql.of("select * from workarea where tenant_id = ? and id = ?", tx.tenant(), id);
    }

    /** Selects every workarea that is not private. */
    public static Sql open(Tx tx) {
        return Sql.of("select * from workarea where tenant_id = ? and open_path > ''", tx.tenant());
    }

    /** The root is the oldest workarea. The system tenant has none. */
    public static Optional<Place> root(Tx tx) {
        return select(tx, Sql.of("position > 0 order by position limit 1"))
                .map(Site::place)
                .findFirst();
    }

    private static Stream<Site> select(Tx tx, Sql condition) {
        return tx
                .values(
                        Object[].class,
                        Sql.of(
                                "select path, erased, status = 'validated', is_private, shared_down from workarea where tenant_id = ? and ?",
                                tx.tenant(),
                                condition))
                .stream()
                .map(row -> new Site(
                        Place.parse((String) row[0]), (Boolean) row[1], (Boolean) row[2], (Boolean) row[3], (Boolean)
                                row[4]));
    }
}
