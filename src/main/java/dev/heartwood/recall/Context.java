package dev.heartwood.recall;

import dev.heartwood.embedding.Probe;
import dev.heartwood.search.Candidate;
import dev.heartwood.search.Corpus;
import dev.heartwood.search.Scored;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Scores each match with its neighbours: the turns around it in its thread, or else the matches that are most like it. */
final class Context {
    /** These two tables run from the turn two before a memory to the turn two after it. */
    private static final double[] WORDS_BORROWED = {0.4, 0.8, 1, 0.4, 0.4};

    private static final double[] SCORE_BORROWED = {0.1, 0, 0, 0.3, 0.1};
    private static final int REACH = 2;
    private static final double FROM_QUESTION = 0.3;
    private static final double FROM_THREADS_BEST = 0.2;

    /** A question is much like the query that it resembles, but it is the reply that tells. */
    private static final double ASKING_PENALTY = 0.8;

    private static final int PEERS = 50;

    /** A peer that is this much less similar has e times less say. */
    private static final double PEER_SPREAD = 0.05;

    /** A memory stands among its own peers at this likeness, so that unrelated ones have no say. */
    private static final double OWN_LIKENESS = 0.3;

    /** Puts a memory and its peers on the scale of a turn and its thread, so that neither kind crowds the other out. */
    private static final double PEER_SCALE = 0.8;

    private final Evidence evidence;
    private final Map<Candidate, Double> scores = new HashMap<>();

    private Context(Evidence evidence) {
        this.evidence = evidence;
    }

    static Map<Candidate, Double> scores(Corpus corpus, Evidence evidence) {
        Context context = new Context(evidence);
        evidence.matches().stream()
                .flatMap(match -> match.entry().thread().stream())
                .distinct()
                .map(corpus::thread)
                .filter(thread -> thread.size() > 1)
                .forEach(context::scoreTurns);
        context.scoreTheRest();
        return context.scores;
    }

    /** The answer to a query is often beside the turn that has its words, and in the conversation that has its topic. */
    private void scoreTurns(List<Candidate> thread) {
        double[] matched = thread.stream().mapToDouble(evidence::asMatch).toArray();
        double best = Arrays.stream(matched).max().orElseThrow();
        for (int turn = 0; turn < matched.length; turn++) {
            boolean nearMatch = false;
            double borrowed = FROM_THREADS_BEST * best;
            for (int other = Math.max(0, turn - REACH); other <= turn + REACH && other < matched.length; other++) {
                boolean asked = other == turn - 1 && thread.get(other).entry().asking() > 0;
                borrowed += (asked ? FROM_QUESTION : SCORE_BORROWED[other - turn + REACH]) * matched[other];
                nearMatch |= matched[other] > 0;
            }
            if (nearMatch) {
                Candidate candidate = thread.get(turn);
                scores.put(
                        candidate,
                        (evidence.score(withNearbyWords(thread, turn)) + borrowed)
                                * Math.exp(-ASKING_PENALTY * candidate.entry().asking()));
            }
        }
    }

    /** A reply seldom repeats what it is about. Each word counts once, from the turn where it counts most. */
    private Evidence.Measures withNearbyWords(List<Candidate> thread, int turn) {
        Evidence.Measures measures = evidence.of(thread.get(turn));
        double[] byWord = new double[measures.byWord().length];
        for (int other = Math.max(0, turn - REACH); other <= turn + REACH && other < thread.size(); other++) {
            double[] theirs = evidence.byWord(thread.get(other));
            for (int word = 0; word < byWord.length; word++) {
                byWord[word] = Math.max(byWord[word], WORDS_BORROWED[other - turn + REACH] * theirs[word]);
            }
        }
        return new Evidence.Measures(measures.similarity(), byWord);
    }

    /** Memories that answer the same question resemble each other, and one that matches by accident resembles none. */
    private void scoreTheRest() {
        List<Scored> peers = evidence.matches().stream()
                .filter(match -> evidence.understands(match.candidate()))
                .limit(PEERS)
                .toList();
        if (!peers.stream().map(Scored::candidate).allMatch(scores::containsKey)) {
            double[][] say = say(peers);
            for (int i = 0; i < say.length; i++) {
                Scored match = peers.get(i);
                scores.putIfAbsent(match.candidate(), PEER_SCALE * (match.score() + support(match, peers, say[i])));
            }
        }
        evidence.matches().forEach(match -> scores.putIfAbsent(match.candidate(), PEER_SCALE * 2 * match.score()));
    }

    /** How much each peer counts for each other. */
    private static double[][] say(List<Scored> peers) {
        double[][] say = new double[peers.size()][peers.size()];
        for (int i = 0; i < say.length; i++) {
            say[i][i] = Math.exp(OWN_LIKENESS / PEER_SPREAD);
            Probe opening = peers.get(i).candidate().opening();
            for (int j = 0; j < i; j++) {
                say[i][j] = Math.exp(peers.get(j).candidate().openingSimilarity(opening) / PEER_SPREAD);
                say[j][i] = say[i][j];
            }
        }
        return say;
    }

    /** The weighted mean of its peers' scores. The best match needs none, so no crowd can displace it. */
    private static double support(Scored match, List<Scored> peers, double[] say) {
        if (match.score() == 1) {
            return 1;
        }
        double sum = 0;
        double weights = 0;
        for (int i = 0; i < say.length; i++) {
            sum += say[i] * peers.get(i).score();
            weights += say[i];
        }
        return sum / weights;
    }
}
