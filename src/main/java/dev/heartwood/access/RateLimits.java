package dev.heartwood.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.heartwood.json.Identifier;
import dev.heartwood.problem.Code;
import dev.heartwood.store.TenantId;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.microprofile.config.Config;

/** Counts each key's requests on this node, in minutes that start at a request. */
@Singleton
public class RateLimits {
    private static final Duration WINDOW = Duration.ofMinutes(1);

    private final int ceiling;
    private final Clock clock;
    private final Cache<List<Identifier>, Window> windows = Caffeine.newBuilder()
            .expireAfterWrite(WINDOW)
            .executor(Runnable::run)
            .build();

    private record Window(Instant end, AtomicInteger requests) {}

    @Inject
    RateLimits(Config config, Clock clock) {
        this.ceiling = config.getOptionalValue("heartwood.requests.per.minute", Integer.class)
                .orElse(1_000_000);
        this.clock = clock;
    }

    public void count(TenantId tenant, KeyId key, Optional<Integer> ownLimit) {
        int limit = Math.min(ceiling, ownLimit.orElse(ceiling));
        Window window = windows.get(
                List.of(tenant, key), fresh -> new Window(clock.instant().plus(WINDOW), new AtomicInteger()));
        if (window.requests().incrementAndGet() > limit) {
            int seconds = (int) Math.max(
                            0, Duration.between(clock.instant(), window.end()).toSeconds())
                    + 1;
            throw Code.RATE.refusal(
                    "This key may make " + limit + " requests a minute. Try again in " + seconds + " seconds.",
                    seconds);
        }
    }
}
