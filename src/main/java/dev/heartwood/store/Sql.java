package dev.heartwood.store;

import static java.util.stream.Collectors.joining;

import dev.heartwood.json.Identifier;
import dev.heartwood.json.Json;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** A statement or a part of one, with the values of its {@code ?} marks. Values never become text. */
public record Sql(String text, List<Object> values) {
    public static final Sql TRUE = of("true");

    public Sql {
        values = List.copyOf(values);
    }

    /** An {@code Sql} among the values is spliced in at its mark. A collection is bound for {@code ?::type[]}. */
    public static Sql of(String template, Object... values) {
        String[] pieces = template.split("\\?", -1);
        if (pieces.length != values.length + 1) {
            throw new IllegalArgumentException("Marks and values differ in number: " + template);
        }
        StringBuilder text = new StringBuilder(pieces[0]);
        List<Object> bound = new ArrayList<>();
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof Sql part) {
                text.append(part.text());
                bound.addAll(part.values());
            } else {
                text.append('?');
                bound.add(bindable(values[i]));
            }
            text.append(pieces[i + 1]);
        }
        return new Sql(text.toString(), bound);
    }

    /** The subquery makes PostgreSQL parse the array once, where a bare cast would be repeated for every row. */
    public static Sql anyId(String column, Collection<?> ids) {
        return of(column + " = any((select ?::uuid[])::uuid[])", ids);
    }

    public static Sql all(List<Sql> conditions) {
        return join(conditions, " and ", "true");
    }

    public static Sql any(List<Sql> conditions) {
        return join(conditions, " or ", "false");
    }

    private static Sql join(List<Sql> conditions, String operator, String whenEmpty) {
        return conditions.isEmpty()
                ? of(whenEmpty)
                : new Sql(
                        conditions.stream().map(part -> "(" + part.text() + ")").collect(joining(operator, "(", ")")),
                        conditions.stream()
                                .flatMap(part -> part.values().stream())
                                .toList());
    }

    private static Object bindable(Object value) {
        if (value instanceof Identifier id) {
            return id.value();
        }
        if (value instanceof Enum<?> constant) {
            return Json.name(constant);
        }
        if (value instanceof Instant time) {
            return Timestamp.from(time);
        }
        if (value instanceof Collection<?> items) {
            // JPA cannot bind an array, so it travels as one parameter in PostgreSQL's array syntax.
            return items.stream()
                    .map(item -> bindable(item).toString().replace("\\", "\\\\").replace("\"", "\\\""))
                    .map(item -> '"' + item + '"')
                    .collect(joining(",", "{", "}"));
        }
        return value;
    }
}
