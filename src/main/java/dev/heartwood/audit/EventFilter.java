package dev.heartwood.audit;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.problem.Require;
import dev.heartwood.store.Sql;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** {@code type} is a whole type, or the part before its dot. */
public record EventFilter(
        Optional<WorkareaId> workarea, Optional<String> type, Optional<String> actor, Optional<UUID> subject) {
    public EventFilter {
        type = type.map(text -> Require.label("type", text));
        actor = actor.map(text -> Require.label("actor", text));
    }

    /** The conditions on the event {@code e} itself. */
    Sql sql() {
        List<Sql> conditions = Stream.of(
                        type.map(text -> Sql.of("e.type = ? or starts_with(e.type, ?)", text, text + ".")),
                        actor.map(name -> Sql.of("e.actor = ?", name)),
                        subject.map(id -> Sql.of("e.subject = ?", id)))
                .flatMap(Optional::stream)
                .toList();
        return Sql.all(conditions);
    }
}
