package dev.heartwood.observation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heartwood.problem.Code;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Optional;

/** One report, in OMK's v1 format. A store calls {@link #prepare}, inserts or loads atomically, and returns {@link #resultFor}. */
@CamelCase
public record Capture(
        String captureKind,
        int schemaVersion,
        String captureId,
        String payloadHash,
        String capturedAt,
        String captureSourceKind,
        String skillName,
        String userFeedback,
        Optional<String> evidenceSnippet,
        String artifactVersion,
        Optional<String> artifactHash,
        Optional<String> cwd,
        Coverage captureCoverage,
        Optional<Sharing> sharing) {

    private static final String KIND = "explicit_observation";

    @CamelCase
    private record Payload(
            String skillName,
            String userFeedback,
            Optional<String> evidenceSnippet,
            String artifactVersion,
            Optional<String> artifactHash,
            Optional<String> cwd) {}

    @CamelCase
    public record Result(
            String observationId, String capturedAt, boolean created, String reviewPath, Coverage captureCoverage) {}

    public static Capture prepare(CaptureInput input, Instant now) {
        String version = input.artifactVersion().orElse("unknown");
        String payloadHash = Omk.hashOfJson(new Payload(
                input.skillName(),
                input.userFeedback(),
                input.evidenceSnippet(),
                version,
                input.artifactHash(),
                input.cwd()));
        // A conversation alone does not identify a capture, or its second report would be refused.
        String identity = input.captureId()
                .or(() -> input.sourceTurnId()
                        .map(turn -> input.sourceConversationId()
                                        .map(id -> id + "\0")
                                        .orElse("")
                                + turn))
                .orElse(payloadHash);
        return new Capture(
                KIND,
                1,
                Omk.hash("explicit-observation", "mcp", identity),
                payloadHash,
                Omk.time(now),
                "mcp",
                input.skillName(),
                input.userFeedback(),
                input.evidenceSnippet(),
                version,
                input.artifactHash(),
                input.cwd(),
                Coverage.partial(input.evidenceSnippet().isPresent()),
                input.sharing());
    }

    /** The same feedback on the same skill in the same folder is one observation, however often it is captured. */
    public String observationId() {
        return Omk.hash(
                        "aggregate",
                        "unknown",
                        skillName,
                        cwd.orElse(""),
                        "user_feedback",
                        "explicit_user_feedback",
                        "user-feedback:" + Omk.hash(userFeedback))
                .substring(0, 16);
    }

    /** Whether a record that was read back is a v1 capture whose content still matches its hash. */
    public boolean intact() {
        return captureKind.equals(KIND)
                && schemaVersion == 1
                && Omk.isTime(capturedAt)
                && payloadHash.equals(Omk.hashOfJson(
                        new Payload(skillName, userFeedback, evidenceSnippet, artifactVersion, artifactHash, cwd)));
    }

    /** Fails closed if this stored capture has the candidate's identity but not its content. */
    public void requireCompatible(Capture candidate) {
        if (!payloadHash.equals(candidate.payloadHash) || !sharing.equals(candidate.sharing)) {
            throw Code.CAPTURE_CONFLICT.refusal(
                    "A capture with this identity was saved with other content. Send the same content, or a new `captureId`.");
        }
    }

    /** The answer to {@code candidate}, where this is what the store now holds under its id. */
    public Result resultFor(Capture candidate, boolean created) {
        requireCompatible(candidate);
        // These are the differences between a form's encoding and JavaScript's encodeURIComponent.
        String skill = URLEncoder.encode(skillName, UTF_8)
                .replace("+", "%20")
                .replace("%21", "!")
                .replace("%27", "'")
                .replace("%28", "(")
                .replace("%29", ")")
                .replace("%7E", "~");
        return new Result(observationId(), capturedAt, created, "/observe/inbox?skill=" + skill, captureCoverage);
    }
}
