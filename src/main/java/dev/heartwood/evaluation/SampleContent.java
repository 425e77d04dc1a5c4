package dev.heartwood.evaluation;

import dev.heartwood.memory.ArtifactId;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import dev.heartwood.scan.Scan;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** What a sample says. Its JSON is a stored format. With any expectation, it is a check. */
record SampleContent(
        String sampleId,
        String prompt,
        Optional<String> rubric,
        String provenance,
        int k,
        List<Expectation> mustReturn,
        List<Expectation> mustNotReturn,
        Optional<UUID> reportId) {
    static final int DEFAULT_K = 8;
    private static final int MOST_EXPECTATIONS = 20;

    SampleContent {
        sampleId = Require.label("sample_id", sampleId);
        // A check's prompt is recall's query.
        prompt = Require.text(
                "prompt", prompt, mustReturn.isEmpty() && mustNotReturn.isEmpty() ? 64 * Require.KIB : 8 * Require.KIB);
        rubric = rubric.filter(text -> !text.isBlank()).map(text -> Require.text("rubric", text, 32 * Require.KIB));
        k = Require.between("k", k, 1, 100);
        mustReturn = checked("must_return", mustReturn);
        mustNotReturn = checked("must_not_return", mustNotReturn);
    }

    private static List<Expectation> checked(String field, List<Expectation> expectations) {
        if (expectations.stream()
                .anyMatch(each -> each.artifactId().isEmpty()
                        && each.claimKey().isEmpty()
                        && each.contains().isEmpty())) {
            throw Refusal.invalid(field, "has an entry without `artifact_id`, `claim_key` or `contains`.");
        }
        return Require.atMost(field, expectations, MOST_EXPECTATIONS);
    }

    Stream<Expectation> expectations() {
        return Stream.concat(mustReturn.stream(), mustNotReturn.stream());
    }

    List<ArtifactId> named() {
        return expectations()
                .flatMap(each -> each.artifactId().stream())
                .distinct()
                .toList();
    }

    /** Every reader of the workarea will see it, so it may hold no secret. */
    void scan() {
        Scan.examine("sample_id", sampleId);
        Scan.examine("prompt", prompt);
        rubric.ifPresent(text -> Scan.examine("rubric", text));
        scan("must_return", mustReturn);
        scan("must_not_return", mustNotReturn);
    }

    private static void scan(String field, List<Expectation> expectations) {
        expectations.stream()
                .flatMap(each -> Stream.concat(each.claimKey().stream(), each.contains().stream()))
                .forEach(text -> Scan.examine(field, text));
    }
}
