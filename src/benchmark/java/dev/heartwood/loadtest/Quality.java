package dev.heartwood.loadtest;

import dev.heartwood.benchmark.Benchmark;
import dev.heartwood.benchmark.RetrievalSet;
import dev.heartwood.client.LocalFailure;
import java.io.IOException;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Each system's recall@10 on a retrieval set. */
final class Quality {
    private Quality() {}

    static void compare(RetrievalSet set, Server server, Peers peers) throws IOException {
        DoubleSummaryStatistics hybrid = new DoubleSummaryStatistics();
        DoubleSummaryStatistics mem0 = new DoubleSummaryStatistics();
        for (RetrievalSet.Group group : set.groups()) {
            List<String> texts = Texts.textsOf(group);
            String name = "set_" + Integer.toHexString(texts.hashCode());
            peers.hybrid(name).load(texts);
            peers.mem0().load(name, texts);
            score(group, peers.hybrid(name)::answers, hybrid);
            score(group, queries -> peers.mem0().answers(name, queries), mem0);
        }
        if (hybrid.getSum() == 0 || mem0.getSum() == 0) {
            throw new LocalFailure("A peer found nothing relevant in " + set.name() + ".");
        }
        Report.heading("Recall@10 on " + set.name());
        Report.figure("SQL hybrid", 100 * hybrid.getAverage(), "%");
        Report.figure("mem0", 100 * mem0.getAverage(), "%");
        Report.figure("Heartwood", 100 * Benchmark.recallAtTen(server.operator(), set), "%");
    }

    /** A peer answers with texts, and gets the credit for every memory that has one. A blank question is a miss. */
    private static void score(
            RetrievalSet.Group group,
            Function<List<String>, List<List<String>>> search,
            DoubleSummaryStatistics shares) {
        List<RetrievalSet.Question> asked = group.questions().stream()
                .filter(question -> !question.query().isBlank())
                .toList();
        List<List<String>> answers =
                search.apply(asked.stream().map(RetrievalSet.Question::query).toList());
        for (int i = 0; i < asked.size(); i++) {
            List<String> found = answers.get(i);
            shares.accept(asked.get(i)
                    .shareAmong(group.memories().stream()
                            .filter(memory -> found.contains(memory.path("text").asText()))
                            .map(memory -> memory.path("id").asText())));
        }
        IntStream.range(asked.size(), group.questions().size()).forEach(blank -> shares.accept(0));
    }
}
