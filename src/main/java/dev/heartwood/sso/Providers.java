package dev.heartwood.sso;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.nimbusds.oauth2.sdk.GeneralException;
import dev.heartwood.problem.Refusal;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.logging.Logger;

/** This node's cache of discovered issuers. It takes settings, never a URL, so a token cannot send it anywhere. */
@Singleton
class Providers {
    private static final Logger LOG = Logger.getLogger(Providers.class.getName());

    /** A failure is remembered briefly, so that requests do not queue up behind an issuer that is down. */
    private final Cache<String, Optional<Provider>> discovered = Caffeine.newBuilder()
            .expireAfter(Expiry.<String, Optional<Provider>>writing(
                    (issuer, found) -> found.isPresent() ? Duration.ofHours(1) : Duration.ofSeconds(5)))
            .executor(Runnable::run)
            .build();

    Provider of(IssuerSettings settings) {
        return ifReachable(settings).orElseThrow(Provider::unavailable);
    }

    Optional<Provider> ifReachable(IssuerSettings settings) {
        return discovered.get(settings.issuer(), Providers::discover);
    }

    void check(IssuerSettings settings) {
        try {
            discovered.put(settings.issuer(), Optional.of(Provider.discover(settings.issuer())));
        } catch (IOException | GeneralException e) {
            throw Refusal.invalid(
                    "issuer", "has no usable metadata at /.well-known/openid-configuration (" + e.getMessage() + ").");
        }
    }

    private static Optional<Provider> discover(String issuer) {
        try {
            return Optional.of(Provider.discover(issuer));
        } catch (IOException | GeneralException e) {
            LOG.warning("The metadata of " + issuer + " could not be read: " + e.getMessage());
            return Optional.empty();
        }
    }
}
