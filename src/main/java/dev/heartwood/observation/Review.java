package dev.heartwood.observation;

import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

@CamelCase
public record Review(Assessment verdict, String reviewedAt, Optional<String> note) {
    /** The review to store. It is the present one if the input repeats that and no evidence has come since. */
    public static Review prepare(Observation observation, ReviewInput input, Instant now) {
        return observation
                .review()
                .filter(present -> present.verdict == input.verdict()
                        && present.note.equals(input.note())
                        && present.covers(observation.lastSeen()))
                .orElseGet(() -> {
                    // Times have milliseconds only, and a capture after this verdict must not share its time.
                    LockSupport.parkNanos(1_000_000);
                    return new Review(input.verdict(), Omk.time(now), input.note());
                });
    }

    public boolean covers(String capturedAt) {
        return capturedAt.compareTo(reviewedAt) <= 0;
    }
}
