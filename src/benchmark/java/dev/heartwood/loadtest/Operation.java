package dev.heartwood.loadtest;

import static java.util.stream.Collectors.toMap;

import dev.heartwood.client.LocalFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A line of a table of requests. The head of {@code timed.txt} explains the form. */
record Operation(String caller, String method, String path, String body, Map<String, String> captures) {
    private static final int SHOWN_BODY = 60;
    private static final Pattern LINE = Pattern.compile("(\\w+) +([A-Z]+) +(\\S+) *(.*?)(?: *=> (.*))?");

    /** The groups of one of the files in {@code src/benchmark/operations}. */
    static List<List<Operation>> read(String name) throws IOException {
        return parse(Files.readString(Workbench.source("operations/" + name + ".txt")));
    }

    static List<List<Operation>> parse(String table) {
        List<List<Operation>> groups = new ArrayList<>();
        table.lines().filter(line -> !line.isBlank() && !line.startsWith("#")).forEach(line -> {
            if (!line.startsWith(" ")) {
                groups.add(new ArrayList<>());
            }
            groups.get(groups.size() - 1).add(of(line.strip()));
        });
        return groups;
    }

    private static Operation of(String line) {
        Matcher parts = LINE.matcher(line);
        if (!parts.matches()) {
            throw new LocalFailure("This is not an operation: " + line);
        }
        return new Operation(
                parts.group(1),
                parts.group(2),
                parts.group(3),
                parts.group(4),
                Stream.ofNullable(parts.group(5))
                        .flatMap(captures -> Stream.of(captures.split(" ", -1)))
                        .map(capture -> capture.split("=", 2))
                        .collect(toMap(capture -> capture[0], capture -> capture[1])));
    }

    String label() {
        return (caller + " " + method + " " + path + " " + body.substring(0, Math.min(body.length(), SHOWN_BODY)))
                .strip();
    }
}
