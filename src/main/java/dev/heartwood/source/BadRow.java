package dev.heartwood.source;

/** Why one row is refused. The rest of its source is still read. */
final class BadRow extends RuntimeException {
    private final String reason;

    BadRow(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    String reason() {
        return reason;
    }
}
