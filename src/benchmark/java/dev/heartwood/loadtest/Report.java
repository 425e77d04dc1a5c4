package dev.heartwood.loadtest;

import java.util.Locale;

/** Prints each figure as soon as it is known. Progress goes to the error stream. */
final class Report {
    private static final long START = System.nanoTime();

    private Report() {}

    static void progress(String doing) {
        System.err.printf(Locale.ROOT, "[%4.0f s] %s%n", Load.secondsSince(START), doing);
    }

    static void heading(String title) {
        System.out.printf("%n%s%n", title);
    }

    static void figure(String label, double value, String unit) {
        line(label, String.format(Locale.ROOT, "%,10.2f %s", value, unit));
    }

    static void run(String label, Run run) {
        line(
                label,
                String.format(
                        Locale.ROOT,
                        "p50 %8.2f ms  p95 %8.2f ms  %,7.0f a second  (%,d calls, %.0f%% not empty)",
                        run.p50(),
                        run.p95(),
                        run.perSecond(),
                        run.calls(),
                        100.0 * run.answered() / run.calls()));
    }

    static void growth(String label, double small, double large, int calls) {
        System.out.printf(Locale.ROOT, "  %9.2f %9.2f %7.2fx %4d  %s%n", small, large, large / small, calls, label);
    }

    static void atMost(String label, double value, double target) {
        verdict(label, value, "at most", target, value <= target);
    }

    static void atLeast(String label, double value, double target) {
        verdict(label, value, "at least", target, value >= target);
    }

    private static void verdict(String label, double value, String bound, double target, boolean met) {
        line(label, String.format(Locale.ROOT, "%,10.3f  %s (%s %,.2f)", value, met ? "met" : "MISSED", bound, target));
    }

    private static void line(String label, String text) {
        System.out.printf("  %-52s %s%n", label, text);
    }
}
