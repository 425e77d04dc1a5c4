package dev.heartwood.observation;

import dev.heartwood.problem.Code;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** All of one observer's captures of the same feedback, and its verdict on them. */
@CamelCase
public record Observation(
        String observationId,
        String skillName,
        String artifactVersion,
        Optional<String> artifactHash,
        Optional<String> cwd,
        String firstSeen,
        String lastSeen,
        int occurrences,
        Coverage captureCoverage,
        List<Evidence> evidence,
        Optional<Review> review) {

    @CamelCase
    public record Evidence(
            String captureId,
            String payloadHash,
            String capturedAt,
            String userFeedback,
            Optional<String> evidenceSnippet) {}

    /** Fails closed if there are no captures, which is also how another observer's observation looks. */
    public static Observation of(Collection<Capture> captures, Optional<Review> review) {
        if (captures.isEmpty()) {
            throw Code.OBSERVATION_NOT_FOUND.refusal(
                    "You have no observation with this id. Use the id that save_observation returned.");
        }
        List<Capture> ordered = captures.stream()
                .sorted(Comparator.comparing(Capture::capturedAt).thenComparing(Capture::captureId))
                .toList();
        Capture latest = ordered.get(ordered.size() - 1);
        return new Observation(
                latest.observationId(),
                latest.skillName(),
                latest.artifactVersion(),
                latest.artifactHash(),
                latest.cwd(),
                ordered.get(0).capturedAt(),
                latest.capturedAt(),
                ordered.size(),
                Coverage.partial(ordered.stream()
                        .anyMatch(capture -> capture.evidenceSnippet().isPresent())),
                ordered.stream()
                        .map(capture -> new Evidence(
                                capture.captureId(),
                                capture.payloadHash(),
                                capture.capturedAt(),
                                capture.userFeedback(),
                                capture.evidenceSnippet()))
                        .toList(),
                review);
    }

    static String checkedId(String id) {
        return Omk.text("observationId", id, 128);
    }
}
