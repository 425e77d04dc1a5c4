package dev.heartwood.workarea;

/** The status ladder, which is climbed one rung at a time and never descended. */
public enum Rung {
    DEVELOPMENT,
    /** The policy can only tighten. */
    COMMITTED,
    /** Frozen, but for demotion and erasure. */
    VALIDATED;

    boolean follows(Rung other) {
        return (this == COMMITTED && other == DEVELOPMENT) || (this == VALIDATED && other == COMMITTED);
    }
}
