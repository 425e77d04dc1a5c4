package dev.heartwood.monitoring;

import dev.heartwood.access.KeyId;
import dev.heartwood.http.Replies;
import dev.heartwood.json.Json;
import dev.heartwood.store.TenantId;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Logs and times each request, once. It starts in authentication, because a filter would miss what that refuses. */
@Singleton
public class RequestLog {
    private static final Logger LOG = Logger.getLogger("dev.heartwood.requests");
    private static final String ARRIVAL = Arrival.class.getName();
    private static final String SENDER = Sender.class.getName();

    private final Routes routes;
    private final Metrics metrics;

    private record Arrival(String method, String route, HttpServletResponse response, long nanos) {}

    private record Sender(TenantId tenant, KeyId key) {}

    private record Line(
            String requestId,
            String method,
            String route,
            int status,
            long millis,
            Optional<TenantId> tenantId,
            Optional<KeyId> keyId) {}

    @Inject
    RequestLog(Routes routes, Metrics metrics) {
        this.routes = routes;
        this.metrics = metrics;
    }

    public void begin(HttpServletRequest request, HttpServletResponse response) {
        if (request.getAttribute(ARRIVAL) == null) {
            request.setAttribute(
                    ARRIVAL, new Arrival(Routes.method(request), routes.route(request), response, System.nanoTime()));
        }
    }

    public void identify(HttpServletRequest request, TenantId tenant, KeyId key) {
        request.setAttribute(SENDER, new Sender(tenant, key));
    }

    /** Authentication calls this for a request that it answers itself: WildFly tells no listener of those. */
    public void end(HttpServletRequest request) {
        if (request.getAttribute(ARRIVAL) instanceof Arrival arrival) {
            request.setAttribute(ARRIVAL, "logged");
            Duration took = Duration.ofNanos(System.nanoTime() - arrival.nanos());
            int status = arrival.response().getStatus();
            Optional<Sender> sender = Optional.ofNullable((Sender) request.getAttribute(SENDER));
            metrics.observe(arrival.method(), arrival.route(), status, took);
            Line line = new Line(
                    Replies.requestId(request),
                    arrival.method(),
                    arrival.route(),
                    status,
                    took.toMillis(),
                    sender.map(Sender::tenant),
                    sender.map(Sender::key));
            // Naming the source spares the logger a walk of the stack.
            LOG.logp(Level.INFO, LOG.getName(), "", () -> Json.text(line));
        }
    }
}
