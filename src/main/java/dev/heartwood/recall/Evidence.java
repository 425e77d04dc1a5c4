package dev.heartwood.recall;

import dev.heartwood.embedding.Embedding;
import dev.heartwood.embedding.Probe;
import dev.heartwood.search.Bm25;
import dev.heartwood.search.Candidate;
import dev.heartwood.search.Corpus;
import dev.heartwood.search.Scored;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What a memory's own words and meaning say for it. Each side proposes candidates, and both then score every one. */
final class Evidence {
    private static final int CANDIDATES = 100;

    /** What the best match by words would add to its similarity, if it scored all that the query can give. */
    private static final double WORDS_WEIGHT = 0.5;

    /** Evidence that is this much weaker makes a score e times smaller. */
    private static final double SPREAD = 0.275;

    private static final double COVERAGE_WEIGHT = 0.35;

    /** The nearest noise comes nearer as the corpus grows. A true answer does not, so the floor stops rising. */
    private static final double LOWEST_FLOOR = 0.15;

    private static final double FLOOR_GROWTH = 0.03;
    private static final double HIGHEST_FLOOR = 0.33;

    private final Bm25 words;
    private final Probe meaning;
    private final boolean hasMeaning;
    private final double wordsWeight;
    private final double floor;
    private final Map<Candidate, Measures> measured = new HashMap<>();
    private final Map<Candidate, double[]> wordScores = new HashMap<>();
    private final Map<Candidate, Double> scores = new HashMap<>();
    private final double strongest;
    private final List<Scored> matches;

    @SuppressWarnings("ArrayRecordComponent")
    record Measures(double similarity, double[] byWord) {
        double wordScore() {
            double sum = 0;
            for (double score : byWord) {
                sum += score;
            }
            return sum;
        }
    }

    Evidence(Corpus corpus, String query, Supplier<Embedding> embedded, double leastSimilarity) {
        words = corpus.byWords(query);
        List<Scored> byWords = words.best(CANDIDATES);
        // Words go first, because another thread may still be at work on this.
        Embedding topic = embedded.get();
        meaning = new Probe(topic);
        hasMeaning = !topic.isBlank();
        floor = Math.min(HIGHEST_FLOOR, LOWEST_FLOOR + FLOOR_GROWTH * Math.log(corpus.size()));

        List<Scored> byMeaning = hasMeaning ? corpus.byMeaning(topic, leastSimilarity, CANDIDATES) : List.of();
        // Words count for less when even their best match has little of the query, as with a paraphrase.
        wordsWeight =
                byWords.isEmpty() ? 0 : WORDS_WEIGHT / Math.sqrt(byWords.get(0).score() * words.ceiling());
        List<Candidate> candidates = Stream.concat(byWords.stream(), byMeaning.stream())
                .map(Scored::candidate)
                .distinct()
                .toList();
        strongest = candidates.stream()
                .mapToDouble(candidate -> strength(of(candidate)))
                .max()
                .orElse(0);
        candidates.forEach(candidate -> scores.put(candidate, score(of(candidate))));
        matches = scores.entrySet().stream()
                .map(match -> new Scored(match.getKey(), match.getValue()))
                .sorted(Scored.BEST_FIRST)
                .toList();
    }

    /** Best first, and the best scores 1. */
    List<Scored> matches() {
        return matches;
    }

    boolean isMatch(Candidate candidate) {
        return scores.containsKey(candidate);
    }

    /** Zero unless it is one of the matches. */
    double asMatch(Candidate candidate) {
        return scores.getOrDefault(candidate, 0.0);
    }

    double[] byWord(Candidate candidate) {
        return wordScores.computeIfAbsent(candidate, words::byWord);
    }

    Measures of(Candidate candidate) {
        return measured.computeIfAbsent(
                candidate, unused -> new Measures(candidate.similarity(meaning), byWord(candidate)));
    }

    double score(Measures measures) {
        return Math.exp((strength(measures) - strongest) / SPREAD);
    }

    /** Whether its vectors say anything about this query. */
    boolean understands(Candidate candidate) {
        return hasMeaning && candidate.isEmbedded();
    }

    double identifiers(Candidate candidate) {
        return words.identifiers(byWord(candidate));
    }

    /** Scores are relative to the best match, so only the raw measures can tell that even the best is noise. */
    boolean standsOut(Candidate candidate) {
        Measures measures = of(candidate);
        double coverage = words.coverage(measures.byWord());
        return identifiers(candidate) > 0
                || (understands(candidate) ? measures.similarity() + COVERAGE_WEIGHT * coverage : coverage) >= floor;
    }

    private double strength(Measures measures) {
        return measures.similarity() + wordsWeight * measures.wordScore();
    }
}
