package dev.heartwood.observation;

import dev.heartwood.problem.Code;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A proposed regression sample, in OMK's v1 format. Nothing here makes it a formal one. */
@CamelCase
public record Draft(
        String draftKind,
        int schemaVersion,
        String draftId,
        String payloadHash,
        String createdAt,
        String status,
        String observationId,
        List<Source> sourceEvidence,
        Sample sample) {
    @CamelCase
    public record Source(String captureId, String payloadHash, String capturedAt) {}

    public record Sample(String sampleId, String prompt, Optional<String> rubric, String provenance) {}

    @CamelCase
    public record Result(
            String draftId,
            String createdAt,
            boolean created,
            String status,
            String observationId,
            List<Source> sourceEvidence,
            Sample sample) {}

    @CamelCase
    private record Payload(String observationId, List<Source> sourceEvidence, Sample sample) {}

    /** Refuses unless a person has called the observation a real issue, and cites only the evidence that they saw. */
    public static Draft prepare(Observation observation, DraftInput input, Instant now) {
        Review review = observation
                .review()
                .filter(given -> given.verdict() == Assessment.REAL_ISSUE)
                .orElseThrow(
                        () -> Code.OBSERVATION_REVIEW_REQUIRED.refusal(
                                "Only a real_issue can be drafted. Ask the user for a verdict, and record it with record_observation_review."));
        String id = observation.observationId();
        List<Source> sources = observation.evidence().stream()
                .filter(evidence -> review.covers(evidence.capturedAt()))
                .map(evidence -> new Source(evidence.captureId(), evidence.payloadHash(), evidence.capturedAt()))
                .toList();
        if (sources.isEmpty()) {
            throw Code.OBSERVATION_REVIEW_REQUIRED.refusal(
                    "All of the evidence is newer than the verdict. Ask the user for a verdict again.");
        }
        Sample sample = new Sample(
                input.sampleId().orElse("observation-" + id), input.prompt(), input.rubric(), "production-trace");
        String payloadHash = Omk.hashOfJson(new Payload(id, sources, sample));
        return new Draft(
                "observation_sample_draft",
                1,
                Omk.hash("observation-sample-draft", input.draftId().orElse(payloadHash)),
                payloadHash,
                Omk.time(now),
                "draft",
                id,
                sources,
                sample);
    }

    /** Whether a record that was read back still matches its hash. */
    public boolean intact() {
        return schemaVersion == 1
                && payloadHash.equals(Omk.hashOfJson(new Payload(observationId, sourceEvidence, sample)));
    }

    /** The answer to {@code candidate}, where this is what the store now holds under its id. */
    public Result resultFor(Draft candidate, boolean created) {
        if (!payloadHash.equals(candidate.payloadHash)) {
            throw Code.DRAFT_CONFLICT.refusal(
                    "A draft with this `draftId` was saved with other content, or from other evidence. Use a new `draftId`.");
        }
        return new Result(draftId, createdAt, created, status, observationId, sourceEvidence, sample);
    }
}
