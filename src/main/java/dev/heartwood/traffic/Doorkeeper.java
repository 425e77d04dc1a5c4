package dev.heartwood.traffic;

import dev.heartwood.capacity.Heap;
import dev.heartwood.capacity.Shares;
import dev.heartwood.http.Replies;
import dev.heartwood.problem.Refusal;
import dev.heartwood.security.Authenticated;
import dev.heartwood.security.Authentication;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/** Lets a request in only while its sender has a share of the server's threads left, and hurries its client along. */
@WebFilter(
        urlPatterns = "/*",
        dispatcherTypes = {DispatcherType.REQUEST, DispatcherType.ERROR})
public class Doorkeeper extends HttpFilter {
    /** Of Payara's 200 threads. The rest authenticate, refuse, and answer the probes. */
    private static final int REQUESTS = 160;

    /** They read no body, and a balancer would take a refusal for a failure of the node. */
    private static final Set<String> PROBES = Set.of("/healthz", "/readyz");

    private static final Duration FOR_AN_UNREAD_BODY = Duration.ofMillis(500);
    private static final String ANONYMOUS = "anonymous";

    private final Set<Pace> underWay = ConcurrentHashMap.newKeySet();
    private final Shares threads = new Shares(
            "threads",
            ConfigProvider.getConfig()
                    .getOptionalValue("heartwood.concurrent.requests", Integer.class)
                    .orElse(REQUESTS));

    @Resource
    private ManagedThreadFactory threadFactory;

    private @Nullable ScheduledExecutorService watch;

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // nothing in the task can fail
    public void init() {
        watch = Executors.newSingleThreadScheduledExecutor(threadFactory);
        watch.scheduleWithFixedDelay(() -> underWay.forEach(Pace::interruptIfLate), 100, 100, TimeUnit.MILLISECONDS);
    }

    @Override
    public void destroy() {
        if (watch != null) {
            watch.shutdownNow();
        }
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        try {
            if (request.getDispatcherType() == DispatcherType.ERROR
                    || (request.getMethod().equals("GET") && PROBES.contains(Authentication.path(request)))) {
                chain.doFilter(request, response);
            } else {
                admit(request, response, chain);
            }
        } finally {
            closeBody(request.getInputStream());
        }
    }

    private void admit(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        List<Object> sender = sender(request);
        Shares.Share thread;
        try {
            thread = threads.take(sender, 1, Duration.ZERO);
        } catch (Refusal busy) {
            Replies.send(Replies.problem(request, busy), response);
            return;
        }
        Pace sending = new Pace(Pace.PATIENCE);
        Pace receiving = new Pace(Pace.PATIENCE);
        try (thread;
                Heap heap = new Heap(sender.get(0))) {
            underWay.add(sending);
            underWay.add(receiving);
            chain.doFilter(new PacedRequest(request, sending, heap), new PacedResponse(response, receiving));
        } finally {
            underWay.remove(sending);
            underWay.remove(receiving);
        }
    }

    /** WildFly keeps the thread until a body has arrived, read or not, unless it is interrupted while it closes that. */
    private void closeBody(ServletInputStream body) {
        if (body.isFinished()) {
            return;
        }
        Pace closing = new Pace(FOR_AN_UNREAD_BODY);
        underWay.add(closing);
        try {
            closing.await(() -> {
                body.close();
                return 0;
            });
        } catch (IOException hungUp) {
            // It has had its answer.
        } finally {
            underWay.remove(closing);
        }
    }

    /** A tenant and a key. Callers without one are one tenant, whose slow posts leave room for fetching the console. */
    private static List<Object> sender(HttpServletRequest request) {
        return Authenticated.of(request)
                .map(caller -> List.<Object>of(caller.tenant(), caller.keyId()))
                .orElseGet(() -> List.of(ANONYMOUS, request.getMethod().equals("GET")));
    }
}
