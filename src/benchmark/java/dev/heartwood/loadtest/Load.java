package dev.heartwood.loadtest;

import dev.heartwood.benchmark.Timings;
import dev.heartwood.client.LocalFailure;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Calls numbered from {@code first}, shared among clients, until {@code count} are made or {@code seconds} have passed. */
record Load(int clients, int first, int count, double seconds) {
    private static final Duration PATIENCE = Duration.ofHours(1);

    /** Makes one call, and tells whether anything came back. */
    interface Call<C> {
        boolean make(C connection, int number);
    }

    static Load lasting(double seconds, int clients, int first) {
        return new Load(clients, first, Integer.MAX_VALUE, seconds);
    }

    static Load of(int count, int clients) {
        return new Load(clients, 0, count, PATIENCE.toSeconds());
    }

    /** Each client has a connection, and makes its next call when the last is answered. */
    <C extends Closeable> Run run(Supplier<C> connect, Call<C> call) {
        return run(connect, call, 0);
    }

    /** Calls are due at a steady rate, and each is timed from when it was due, so that a stall counts for all that it delays. */
    <C extends Closeable> Run paced(double perSecond, Supplier<C> connect, Call<C> call) {
        return run(connect, call, (long) (1e9 / perSecond));
    }

    private <C extends Closeable> Run run(Supplier<C> connect, Call<C> call, long nanosApart) {
        List<C> connections = Stream.generate(connect).limit(clients).toList();
        AtomicInteger taken = new AtomicInteger();
        AtomicBoolean failed = new AtomicBoolean();
        long start = System.nanoTime();
        List<CompletableFuture<Run>> running = connections.stream()
                .map(connection -> inBackground(() -> {
                    Timings timings = new Timings();
                    int answered = 0;
                    try (connection) {
                        for (int number = taken.getAndIncrement();
                                number < count && secondsSince(start) < seconds && !failed.get();
                                number = taken.getAndIncrement()) {
                            long due = nanosApart == 0 ? System.nanoTime() : waitUntil(start + number * nanosApart);
                            answered += call.make(connection, first + number) ? 1 : 0;
                            timings.add(secondsSince(due) * 1000);
                        }
                    } catch (IOException | RuntimeException e) {
                        failed.set(true);
                        throw new CompletionException(e);
                    }
                    return new Run(timings, 0, answered);
                }))
                .toList();
        Run all = Run.sum(running.stream().map(CompletableFuture::join).toList());
        return new Run(all.timings(), secondsSince(start), all.answered());
    }

    static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }

    /** Returns the seconds that it waited. */
    static double await(String what, BooleanSupplier done) {
        long start = System.nanoTime();
        while (!done.getAsBoolean()) {
            if (secondsSince(start) > PATIENCE.toSeconds()) {
                throw new LocalFailure("Gave up waiting for " + what + ".");
            }
            waitUntil(System.nanoTime() + Duration.ofMillis(250).toNanos());
        }
        return secondsSince(start);
    }

    static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }

    private static long waitUntil(long nanoTime) {
        while (nanoTime - System.nanoTime() > 0) {
            LockSupport.parkNanos(nanoTime - System.nanoTime());
        }
        return nanoTime;
    }
}
