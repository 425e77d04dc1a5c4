package dev.heartwood.server;

import dev.heartwood.problem.Refusal;
import dev.heartwood.store.TenantId;
import dev.heartwood.tenant.Tenants;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.transaction.SystemException;
import jakarta.transaction.UserTransaction;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Brings every tenant's index up to date after a start, vectors of a new model included, so that no request that a
 * balancer sends has to wait for it or gets a poorer answer.
 */
@Singleton
class WarmUp {
    private static final Logger LOG = Logger.getLogger(WarmUp.class.getName());

    /** An index is built in one transaction, and WildFly would end that after five minutes. */
    private static final Duration LONGEST_BUILD = Duration.ofDays(1);

    private final Tenants tenants;
    private final Reembedding reembedding;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private volatile boolean done;

    @Resource
    private ManagedThreadFactory threads;

    @Resource
    private UserTransaction transaction;

    @Inject
    WarmUp(Tenants tenants, Reembedding reembedding) {

        this.tenants = tenants;
        this.reembedding = reembedding;
    }

    void start() {
        threads.newThread(this::run).start();
    }

    /** A build that is under way ends when its index is closed. */
    void stop() {
        stopped.countDown();
    }

    boolean isDone() {
        return done;
    }

    private void run() {
        try {
            transaction.setTransactionTimeout((int) LONGEST_BUILD.toSeconds());
            do {
                done = buildAll();
            } while (!done && !stopped.await(2, TimeUnit.SECONDS));
        } catch (SystemException | InterruptedException e) {
            LOG.log(Level.SEVERE, "This node will not become ready", e);
        }
    }

    private boolean buildAll() {
        try {
            tenants.all().forEach(this::build);
            return true;
        } catch (Refusal outage) {
            LOG.warning("This node is not ready yet. " + outage.problem().detail());
            return false;
        }
    }

    /** A fault in one tenant's data would be the same on every node, and must not keep them all from the other tenants. */
    private void build(TenantId tenant) {
        try {
            for (boolean left = true; left && stopped.getCount() > 0; ) {
                left = reembedding.embedSome(tenant);
            }
        } catch (Refusal outage) {
            throw outage;
        } catch (RuntimeException e) {
            LOG.log(Level.SEVERE, "The index of tenant " + tenant.value() + " cannot be built", e);
        }
    }
}
