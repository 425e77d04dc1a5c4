package dev.heartwood.benchmark;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** A file of memories, and of questions that name the memories which answer them. */
public record RetrievalSet(String name, List<Group> groups) {
    /** Memories that are searched together. Each is a submission, with an {@code id} besides. */
    public record Group(String scope, List<ObjectNode> memories, List<Question> questions) {}

    @JsonIgnoreProperties("category")
    public record Question(String query, Set<String> relevant) {
        public double shareAmong(Stream<String> ids) {
            return (double) ids.filter(relevant::contains).count() / relevant.size();
        }
    }

    /** Reads the files given, and the JSON files in the folders given. */
    public static List<RetrievalSet> read(List<Path> paths) throws IOException {
        List<RetrievalSet> sets = new ArrayList<>();
        for (Path path : paths) {
            try (Stream<Path> files = Files.isDirectory(path)
                    ? Files.list(path)
                            .filter(file ->
                                    file.toString().toLowerCase(Locale.ROOT).endsWith(".json"))
                            .sorted()
                    : Stream.of(path)) {
                for (Path file : files.toList()) {
                    sets.add(read(file));
                }
            }
        }
        if (sets.isEmpty()) {
            throw new LocalFailure("There is no .json file in " + paths + ".");
        }
        return sets;
    }

    private static RetrievalSet read(Path file) throws IOException {
        List<Group> groups;
        try {
            groups = Api.JSON
                    .copy()
                    .setDefaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
                    .readerForListOf(Group.class)
                    .readValue(Files.readAllBytes(file));
        } catch (JsonProcessingException e) {
            throw new LocalFailure(
                    file + " is not a retrieval set"
                            + (e.getLocation() == null
                                    ? ""
                                    : " (line " + e.getLocation().getLineNr() + ")") + ": " + e.getOriginalMessage(),
                    e);
        }
        for (Group group : groups) {
            Set<String> ids = group.memories().stream()
                    .map(memory -> memory.path("id").asText())
                    .collect(toSet());
            if (ids.size() < group.memories().size()
                    || group.questions().stream()
                            .anyMatch(question -> question.relevant().isEmpty())) {
                throw new LocalFailure("In " + file + ", scope " + group.scope()
                        + " repeats an id, or has a question with no relevant id.");
            }
        }
        if (groups.stream()
                .allMatch(
                        group -> group.questions().isEmpty() || group.memories().isEmpty())) {
            throw new LocalFailure(file + " has no scope with both memories and questions.");
        }
        return new RetrievalSet(String.valueOf(file.getFileName()), groups);
    }
}
