package dev.heartwood.embedding;

import dev.heartwood.problem.Code;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Embeds a query on a second thread, while its request asks the database and searches by words. It does so only while
 * there are two processors for each recall under way.
 */
@Singleton
public class HeadStart {
    private final int mostAtOnce = Runtime.getRuntime().availableProcessors() / 2;
    private final AtomicInteger underWay = new AtomicInteger();
    private final Embedder embedder;

    @Resource
    private ManagedExecutorService executor;

    @Inject
    HeadStart(Embedder embedder) {
        this.embedder = embedder;
    }

    /** {@code work} may ask for the vector of any text, or of none. So an endpoint, which may charge, gets no head start. */
    public <T> T on(String likely, Function<Function<String, Embedding>, T> work) {
        FutureTask<Embedding> vector = new FutureTask<>(() -> embedder.query(likely));
        try {
            if (underWay.incrementAndGet() > mostAtOnce || embedder.model().isRemote()) {
                return work.apply(embedder::query);
            }
            executor.execute(vector);
            return work.apply(text -> text.equals(likely) ? finish(vector) : embedder.query(text));
        } finally {
            vector.cancel(false);
            underWay.decrementAndGet();
        }
    }

    /** Runs it here if the other thread has not begun. */
    private static Embedding finish(FutureTask<Embedding> vector) {
        vector.run();
        try {
            return vector.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("The embedding model failed", e.getCause());
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw Code.UNAVAILABLE.refusal("The server is stopping. Try again shortly.");
        }
    }
}
