package dev.heartwood.store;

/** The configuration or the database is not one that Heartwood can serve safely. */
public final class CannotStart extends RuntimeException {
    public CannotStart(String remedy) {
        super("Heartwood cannot start: " + remedy.replaceAll("\\s+", " ").strip(), null, false, false);
    }
}
