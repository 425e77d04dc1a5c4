package dev.heartwood.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** How long each of a series of calls took. */
public final class Timings {
    private final List<Double> millis = new ArrayList<>();

    public <T> T time(Supplier<T> call) {
        long start = System.nanoTime();
        T result = call.get();
        add((System.nanoTime() - start) / 1e6);
        return result;
    }

    public void add(double took) {
        millis.add(took);
    }

    public void addAll(Timings others) {
        millis.addAll(others.millis);
    }

    public int count() {
        return millis.size();
    }

    /** By nearest rank. */
    public double percentile(int percent) {
        return millis.stream().sorted().toList().get((millis.size() * percent + 99) / 100 - 1);
    }

    double perSecond(int items) {
        return items * 1000 / millis.stream().mapToDouble(Double::doubleValue).sum();
    }
}
