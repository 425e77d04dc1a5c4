package dev.heartwood.loadtest;

import static java.util.stream.Collectors.joining;

import dev.heartwood.benchmark.RetrievalSet;
import dev.heartwood.client.LocalFailure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Memories composed from the sentences of retrieval sets, and the sets' questions. The same sets give the same texts. */
final class Texts {
    private static final Pattern SENTENCE_END = Pattern.compile("(?<=[.?!])\\s+|\\s*\\R\\s*");
    private static final int MOST_SENTENCES = 3;
    private static final int MOST_REPEATS = 10_000;

    final List<String> queries;

    private final List<String> sentences;

    Texts(Stream<String> memories, Stream<String> questions) {
        sentences = memories.flatMap(SENTENCE_END::splitAsStream)
                .map(String::strip)
                .filter(sentence -> sentence.contains(" "))
                .distinct()
                .toList();
        List<String> shuffled = new ArrayList<>(
                questions.filter(query -> !query.isBlank()).distinct().toList());
        if (sentences.isEmpty() || shuffled.isEmpty()) {
            throw new LocalFailure("The retrieval sets have no sentences, or no questions.");
        }
        // A slow system gets through only the first few, which must be a fair sample.
        Collections.shuffle(shuffled, new Random(1));
        queries = List.copyOf(shuffled);
    }

    static Texts of(List<RetrievalSet> sets) {
        List<RetrievalSet.Group> groups =
                sets.stream().flatMap(set -> set.groups().stream()).toList();
        return new Texts(
                groups.stream().flatMap(group -> textsOf(group).stream()),
                groups.stream().flatMap(group -> group.questions().stream()).map(RetrievalSet.Question::query));
    }

    static List<String> textsOf(RetrievalSet.Group group) {
        return group.memories().stream()
                .map(memory -> memory.path("text").asText())
                .toList();
    }

    /** All different. A shorter list is the start of a longer one. */
    List<String> memories(int count) {
        Random random = new Random(1);
        Set<String> memories = new LinkedHashSet<>();
        int repeats = 0;
        while (memories.size() < count) {
            String memory = random.ints(1 + random.nextInt(MOST_SENTENCES), 0, sentences.size())
                    .mapToObj(sentences::get)
                    .collect(joining(" "));
            repeats = memories.add(memory) ? 0 : repeats + 1;
            if (repeats > MOST_REPEATS) {
                throw new LocalFailure("The retrieval sets have too few sentences for " + count + " memories.");
            }
        }
        return List.copyOf(memories);
    }

    String query(int number) {
        return queries.get(number % queries.size());
    }

    String fingerprint() {
        return Integer.toHexString(sentences.hashCode());
    }
}
