package dev.heartwood.host;

import dev.heartwood.observation.Capture;
import dev.heartwood.observation.CaptureInput;
import dev.heartwood.observation.ObservationCaptureStore;
import dev.heartwood.observation.Observer;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Alternative;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A host's store, which only captures. */
@Alternative
@Priority(1)
@ApplicationScoped
public class CaptureOnlyStore implements ObservationCaptureStore {
    private final Map<List<String>, Capture> captures = new ConcurrentHashMap<>();

    @Override
    public Capture.Result create(Observer observer, CaptureInput input) {
        Capture candidate = Capture.prepare(input, Instant.now());
        Capture earlier = captures.putIfAbsent(
                List.of(observer.tenantId(), observer.principalId(), candidate.captureId()), candidate);
        return earlier == null ? candidate.resultFor(candidate, true) : earlier.resultFor(candidate, false);
    }
}
