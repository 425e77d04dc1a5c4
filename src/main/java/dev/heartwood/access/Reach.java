package dev.heartwood.access;

import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The workareas in which a caller may use one verb. Grants add up, and a denial beats them all. */
public record Reach(List<Grant> grants, List<WorkareaId> denials) {
    public Reach {
        grants = List.copyOf(grants);
        denials = List.copyOf(denials);
    }

    public boolean covers(Place place) {
        return denialOf(place).isEmpty() && grantOf(place).isPresent();
    }

    public Optional<WorkareaId> denialOf(Place place) {
        return denials.stream().filter(place::within).findFirst();
    }

    public Optional<Grant> grantOf(Place place) {
        return grants.stream().filter(grant -> grant.covers(place)).findFirst();
    }

    boolean coversAllOf(Tx tx, Place top) {
        return covers(top) && holes(tx).stream().noneMatch(hole -> hole.within(top.id()));
    }

    /** The tops of the subtrees that are cut out of this reach. */
    List<Place> holes(Tx tx) {
        List<WorkareaId> denied = Stream.concat(
                        denials.stream(), grants.stream().flatMap(grant -> grant.deny().stream()))
                .toList();
        return Tree.findAll(tx, denied).values().stream()
                .filter(place -> !covers(place))
                .toList();
    }

    /** {@link #covers} as a condition on {@code workarea w}. */
    public Sql sql() {
        return sql("w");
    }

    /** On {@code workarea w}: it is at or above a part of this reach, so what it passes down arrives there. */
    public Sql aboveSql() {
        return Sql.of(
                "exists (select from workarea g where g.tenant_id = w.tenant_id and ? and starts_with(g.path, w.path) and not g.erased and ?)",
                Sql.anyId("g.id", tops()),
                sql("g"));
    }

    public List<WorkareaId> tops() {
        return grants.stream().map(Grant::workareaId).toList();
    }

    private Sql sql(String alias) {
        Sql granted = Sql.any(grants.stream()
                .map(grant ->
                        Sql.of("? and not ?", within(alias, List.of(grant.workareaId())), within(alias, grant.deny())))
                .toList());
        return Sql.of("(? and not ?)", granted, within(alias, denials));
    }

    private static Sql within(String alias, List<WorkareaId> subtrees) {
        return subtrees.size() > 1
                ? Sql.of("(string_to_array(" + alias + ".path, '/') && (select ?::text[]))", subtrees)
                : Sql.any(subtrees.stream()
                        .map(top -> Sql.of(
                                "strpos(" + alias + ".path, ?) > 0", top.value().toString()))
                        .toList());
    }
}
