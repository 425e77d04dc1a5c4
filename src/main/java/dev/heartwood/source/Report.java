package dev.heartwood.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** How a source was read: which field became what, and all that was refused, passed over or altered. */
public final class Report {
    private static final int PLACES_NAMED = 5;
    private static final int FIELDS_NAMED = 20;
    private static final int QUOTED_LENGTH = 60;
    private static final int MAPPING_BYTES = 15 * 1024;

    private final List<RefusedRow> refused = new ArrayList<>();
    private final Map<String, Tally> notes = new LinkedHashMap<>();
    private final Map<String, Set<String>> fields = new TreeMap<>();
    private String format = "";

    public record RefusedRow(Line line, String reason) {}

    private static final class Tally {
        private final List<Line> first = new ArrayList<>();
        private long count;

        String places() {
            return first.stream().map(Line::toString).collect(joining("; "))
                    + (count > first.size() ? "; and " + (count - first.size()) + " more" : "");
        }
    }

    /** Something from the source, short enough to stand in a message. */
    static String quoted(String text) {
        return "\"" + shortened(text) + "\"";
    }

    static String shortened(String text) {
        return shortened(text, QUOTED_LENGTH);
    }

    static String shortened(String text, int length) {
        String start = text.codePoints()
                .limit(length)
                .map(c -> c == 0 || Character.getType(c) == Character.SURROGATE ? '?' : c)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
        return start.length() < text.length() ? start + "..." : start;
    }

    void format(String name) {
        format = name;
    }

    void refuse(Line line, String reason) {
        refused.add(new RefusedRow(line, reason));
    }

    /** Like notes are counted together. They go to the reviewer too, so they quote no row's text. */
    void note(Line line, String note) {
        Tally tally = notes.computeIfAbsent(note, first -> new Tally());
        if (tally.count++ < PLACES_NAMED) {
            tally.first.add(line);
        }
    }

    void maps(String field, String to) {
        Set<String> names = fields.computeIfAbsent(to, first -> new TreeSet<>());
        if (names.size() < FIELDS_NAMED) {
            names.add(shortened(field));
        }
    }

    public List<RefusedRow> refused() {
        return List.copyOf(refused);
    }

    public List<String> notes() {
        return notes.entrySet().stream()
                .map(note -> note.getKey() + " (" + note.getValue().places() + ")")
                .toList();
    }

    /** For the manifest, within its limit. */
    public ObjectNode mapping() {
        ObjectNode mapping = Api.JSON.createObjectNode().put("format", format);
        mapping.set("fields", Api.JSON.valueToTree(fields));
        ArrayNode listed = mapping.putArray("notes");
        notes().forEach(listed::add);
        while (!listed.isEmpty() && mapping.toString().getBytes(UTF_8).length > MAPPING_BYTES) {
            listed.remove(listed.size() - 1);
            mapping.put("more_notes", notes.size() - listed.size());
        }
        return mapping;
    }
}
