package dev.heartwood.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;

/** Runs one retrieval set in a new tenant, with one client. */
public final class Benchmark {
    private static final int HITS = 10;
    private static final int BATCH = 500;
    private static final int SINGLE_SUBMITS = 1000;

    private final Company company;
    private final Timings batches = new Timings();
    private final Timings reviews = new Timings();

    /** Times are in milliseconds. Approving includes whatever embedding the background had not yet done. */
    public record Result(
            String set,
            int memories,
            int questions,
            double recallAtTen,
            double recallP50,
            double recallP95,
            double submitP50,
            double submitP95,
            double batchedPerSecond,
            double approvedPerSecond) {}

    private Benchmark(Api operator, String name) {
        company = new Company(operator, name);
    }

    public static Result run(Api operator, RetrievalSet set) {
        return new Benchmark(operator, set.name()).measure(set);
    }

    public static double recallAtTen(Api operator, RetrievalSet set) {
        Benchmark benchmark = new Benchmark(operator, set.name());
        return askAll(set, set.groups().stream().map(benchmark::load).toList(), new Timings())
                .getAverage();
    }

    private Result measure(RetrievalSet set) {
        List<ObjectNode> everything = set.groups().stream()
                .flatMap(group -> group.memories().stream())
                .toList();
        List<Api> scopes = set.groups().stream().map(this::load).toList();
        // The first pass warms the JVM. The server caches neither queries nor answers.
        askAll(set, scopes, new Timings());
        Timings recalls = new Timings();
        DoubleSummaryStatistics found = askAll(set, scopes, recalls);
        Timings submits = submitSingly(everything);
        return new Result(
                set.name(),
                everything.size(),
                (int) found.getCount(),
                found.getAverage(),
                recalls.percentile(50),
                recalls.percentile(95),
                submits.percentile(50),
                submits.percentile(95),
                batches.perSecond(everything.size()),
                reviews.perSecond(everything.size()));
    }

    private static DoubleSummaryStatistics askAll(RetrievalSet set, List<Api> scopes, Timings timings) {
        DoubleSummaryStatistics found = new DoubleSummaryStatistics();
        for (int i = 0; i < scopes.size(); i++) {
            Api scope = scopes.get(i);
            for (RetrievalSet.Question question : set.groups().get(i).questions()) {
                // The server refuses a blank query, so a blank question counts as a miss.
                found.accept(
                        question.query().isBlank()
                                ? 0
                                : share(
                                        question,
                                        timings.time(() -> scope.post(
                                                "/v1/memories/recall", Map.of("query", question.query(), "k", HITS)))));
            }
        }
        return found;
    }

    /** Returns the agent, aimed at a new workarea in which the group's memories are served. */
    private Api load(RetrievalSet.Group group) {
        String workarea = company.newWorkarea();
        Api scope = company.agentIn(workarea);
        for (int from = 0; from < group.memories().size(); from += BATCH) {
            List<ObjectNode> items = group.memories().stream()
                    .skip(from)
                    .limit(BATCH)
                    .map(Benchmark::submission)
                    .toList();
            batches.time(() -> company.submit(workarea, items));
        }
        int approved = 0;
        while (approved < group.memories().size()) {
            approved += reviews.time(() -> company.approveSome(workarea));
        }
        return scope;
    }

    /** The first half warms the JVM. */
    private Timings submitSingly(List<ObjectNode> memories) {
        Api scope = company.agentIn(company.newWorkarea());
        Timings warming = new Timings();
        Timings submits = new Timings();
        for (int i = 0; i < 2 * SINGLE_SUBMITS; i++) {
            ObjectNode submission = submission(memories.get(i % memories.size()));
            (i < SINGLE_SUBMITS ? warming : submits).time(() -> scope.post("/v1/memories", submission));
        }
        return submits;
    }

    /** The id goes in the metadata, which has no part in ranking. */
    private static ObjectNode submission(ObjectNode memory) {
        ObjectNode submission = memory.deepCopy();
        submission.putObject("metadata").set("id", submission.remove("id"));
        return submission;
    }

    private static double share(RetrievalSet.Question question, JsonNode recalled) {
        return question.shareAmong(recalled.path("hits")
                .valueStream()
                .map(hit -> hit.at("/memory/metadata/id").asText()));
    }
}
