package dev.heartwood.security;

import dev.heartwood.store.CannotStart;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;
import org.eclipse.microprofile.config.Config;

/** The address that people use, context root included. Audiences and redirects rest on it, so no header has a say. */
@Singleton
class PublicUrl {
    private final Optional<String> configured;

    @Inject
    PublicUrl(Config config) {
        configured = config.getOptionalValue("heartwood.public.url", String.class)
                .map(url -> url.strip().replaceAll("/+$", ""));
    }

    /** Fails the deployment, rather than each request. */
    void check(@Observes @Initialized(ApplicationScoped.class) ServletContext context) {
        if (!configured.stream()
                .allMatch(url -> url.matches("https?://([a-z0-9.-]+|\\[[0-9a-f:]+])(:[0-9]{1,5})?(/[\\w.~-]+)*"))) {
            throw new CannotStart(
                    "HEARTWOOD_PUBLIC_URL must be like https://memory.example.com/heartwood, with the host in lower case.");
        }
    }

    String of(HttpServletRequest request) {
        return configured.orElseGet(() -> "http://127.0.0.1:" + request.getLocalPort()
                + request.getServletContext().getContextPath());
    }
}
