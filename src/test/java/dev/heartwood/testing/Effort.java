package dev.heartwood.testing;

/** The ordinary tests run a short version of each trial, and the profile {@code faults} runs it in full. */
public final class Effort {
    /** {@code -Dheartwood.seed} makes other choices. */
    public static final long SEED = Long.getLong("heartwood.seed", 1);

    private Effort() {}

    public static int of(int ordinary, int full) {
        return Boolean.getBoolean("heartwood.full") ? full : ordinary;
    }

    /** Prints a figure that docs/guarantees.md gives. */
    public static void report(String what, Object figure) {
        System.out.println("Figure: " + what + ": " + figure);
    }
}
