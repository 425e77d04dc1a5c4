package dev.heartwood.source;

import static java.util.stream.Collectors.joining;

import dev.heartwood.client.LocalFailure;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which of a table's columns, or of an object's fields, has which role. */
record Columns(List<String> text, Map<Role, String> roles) {
    static Columns of(List<String> names, ReadOptions options) {
        List<String> kept = options.metadataColumns().stream().map(Role::plain).toList();
        List<String> free =
                names.stream().filter(name -> !kept.contains(Role.plain(name))).toList();
        List<String> text = options.textColumns().isEmpty()
                ? usualText(free)
                : among(names, options.textColumns()).toList();
        List<String> rest = free.stream().filter(name -> !text.contains(name)).toList();
        Map<Role, String> roles = new EnumMap<>(Role.class);
        for (Role role : Role.values()) {
            if (role != Role.TEXT && role != Role.PROSE && role != Role.USER) {
                among(rest, role.names).findFirst().ifPresent(name -> roles.put(role, name));
            }
        }
        return new Columns(text, roles);
    }

    /** Those of {@code names} that are spelled like one of {@code wanted}, in the order of that. */
    static Stream<String> among(List<String> names, List<String> wanted) {
        List<String> plain = names.stream().map(Role::plain).toList();
        return wanted.stream()
                .map(Role::plain)
                .flatMap(sought -> IntStream.range(0, names.size())
                        .filter(i -> plain.get(i).equals(sought))
                        .mapToObj(names::get));
    }

    static String listed(List<String> names) {
        return names.stream().limit(20).map(Report::quoted).collect(joining(", "));
    }

    Optional<String> named(Role role) {
        return Optional.ofNullable(roles.get(role));
    }

    private static List<String> usualText(List<String> names) {
        List<String> likeliest = among(names, Role.TEXT.names).toList();
        List<String> found =
                likeliest.isEmpty() ? among(names, Role.PROSE.names).toList() : likeliest;
        if (found.size() > 1) {
            throw new LocalFailure("Each of " + listed(found)
                    + " may hold the text. Choose with --text-column, or repeat that option to join them.");
        }
        return found;
    }
}
