package dev.heartwood.server;

import dev.heartwood.attachment.Uploads;
import dev.heartwood.audit.Checkpoints;
import dev.heartwood.audit.Exports;
import dev.heartwood.dataset.RowEmbedding;
import dev.heartwood.idempotency.Receipts;
import dev.heartwood.journal.Chain;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import dev.heartwood.review.Waiting;
import dev.heartwood.rotation.TenantKeyRotation;
import dev.heartwood.search.SearchIndex;
import dev.heartwood.search.Selection;
import dev.heartwood.settings.Webhook;
import dev.heartwood.store.TenantId;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import dev.heartwood.tenant.Tenants;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedThreadFactory;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;

/**
 * Background work. Each kind has a thread of its own, so that a long embedding or a slow receiver holds up no erasure.
 * A commit on this node wakes its tenant's chores at once. The sweep does so for what other nodes wrote, and the
 * tidying for what a node that stopped left undone.
 */
@Singleton
class Upkeep {
    private static final Logger LOG = Logger.getLogger(Upkeep.class.getName());
    private static final Duration SWEEP = Duration.ofSeconds(10);
    private static final Duration PROMPTLY = Duration.ofMillis(100);
    private static final Duration SOON = Duration.ofMillis(500);
    private static final int BYTES_A_TURN = 32 * Require.KIB;

    private final Transactions transactions;
    private final Tenants tenants;
    private final SearchIndex index;
    private final Duration checkpoints;
    private final Map<Chore, Duration> chores;
    private final Map<TenantId, Chain.Head> swept = new ConcurrentHashMap<>();
    private volatile boolean stopping;
    private @Nullable ScheduledExecutorService workers;

    @Resource
    private ManagedThreadFactory threads;

    @Inject
    Upkeep(
            Transactions transactions,
            Tenants tenants,
            SearchIndex index,
            Waiting waiting,
            Exports exports,
            RowEmbedding imports,
            Webhook webhook,
            TenantKeyRotation rotation,
            Config config,
            Clock clock) {
        this.checkpoints = Duration.ofSeconds(config.getOptionalValue("heartwood.checkpoint.seconds", Long.class)
                .orElse(60L));
        this.transactions = transactions;
        this.tenants = tenants;
        this.index = index;
        this.chores = Map.of(
                new Chore(
                        clock,
                        new Yielding(
                                clock,
                                tenant -> againIf(transactions.call(
                                        tenant,
                                        tx -> index.embed(tx, Selection.EVERYTHING, Require.MIB, BYTES_A_TURN))))),
                PROMPTLY,
                new Chore(clock, tenant -> againIf(imports.embedSome(tenant))),
                SOON,
                new Chore(clock, waiting::expire),
                SOON,
                new Chore(clock, tenant -> againIf(exports.finishOne(tenant))),
                SOON,
                new Chore(clock, webhook::deliver),
                SOON,
                new Chore(clock, tenant -> rotation.carryOn(tenant, () -> stopping)),
                SOON);
    }

    void start() {
        transactions.onChange(this::wake);
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(chores.size() + 2, threads);
        workers = pool;
        repeat(pool, SWEEP, this::sweep);
        repeat(pool, checkpoints, this::tidy);
        chores.forEach((chore, pause) -> repeat(pool, pause, () -> {
            boolean more = true;
            while (more && !stopping) {
                more = chore.giveTurns();
            }
        }));
    }

    /** Workers are not interrupted, because an interrupt closes the files that Lucene is using. */
    void stop() throws IOException, InterruptedException {
        stopping = true;
        if (workers != null) {
            workers.shutdown();
            if (!workers.awaitTermination(10, TimeUnit.SECONDS)) {
                LOG.warning("Background work was cut short. It resumes at the next start.");
            }
        }
        index.close();
    }

    /** Empty if it failed. */
    static <T> Optional<T> attempt(Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (Refusal outage) {
            LOG.fine(outage::getMessage);
        } catch (RuntimeException e) {
            LOG.log(Level.WARNING, "Background work failed, and will be tried again", e);
        }
        return Optional.empty();
    }

    private void wake(TenantId tenant) {
        if (!tenant.equals(TenantId.SYSTEM)) {
            chores.keySet().forEach(chore -> chore.wake(tenant));
        }
    }

    private void sweep() {

        inEach(tenants.all().stream(), tx -> {
            Chain.Head head = tx.chain().head();
            if (!head.equals(swept.get(tx.tenant()))) {
                wake(tx.tenant());
                index.catchUp(tx);
                swept.put(tx.tenant(), head);
            }
        });
        index.dropErased();
    }

    private void tidy() {
        inEach(Stream.concat(Stream.of(TenantId.SYSTEM), tenants.all().stream()), tx -> {
            wake(tx.tenant());
            Checkpoints.signHead(tx);
            Receipts.purge(tx);
            Exports.purge(tx);
            Uploads.purge(tx);
        });
        index.checkAndSave();
    }

    private void inEach(Stream<TenantId> each, Consumer<Tx> work) {
        each.takeWhile(tenant -> !stopping)
                .forEach(tenant -> attempt(() -> {
                    transactions.run(tenant, work);
                    return tenant;
                }));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // attempt() reports failures
    private static void repeat(ScheduledExecutorService pool, Duration pause, Runnable work) {
        pool.scheduleWithFixedDelay(
                () -> attempt(() -> {
                    work.run();
                    return pause;
                }),
                0,
                pause.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    private static Optional<Instant> againIf(boolean unfinished) {
        return unfinished ? Optional.of(Instant.MIN) : Optional.empty();
    }
}
