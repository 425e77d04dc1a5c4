package dev.heartwood.monitoring;

import dev.heartwood.problem.Refusal;
import dev.heartwood.server.Node;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Provider;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/** What {@code /healthz} and {@code /readyz} say, for the server's own MicroProfile Health endpoint. */
@Dependent
class HealthChecks {
    private static final String NAME = "heartwood";

    @Produces
    @Liveness
    HealthCheck live() {
        return () -> HealthCheckResponse.up(NAME);
    }

    /** Payara makes the checks before the database can be injected, so the node is fetched late. */
    @Produces
    @Readiness
    HealthCheck ready(Provider<Node> node) {
        return () -> {
            try {
                node.get().requireReady();
                return HealthCheckResponse.up(NAME);
            } catch (Refusal unready) {
                return HealthCheckResponse.named(NAME)
                        .down()
                        .withData("detail", unready.problem().detail())
                        .build();
            }
        };
    }
}
