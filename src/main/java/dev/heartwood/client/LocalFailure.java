package dev.heartwood.client;

/** Something went wrong on this side. The message is one line that names the cause and the remedy. */
public final class LocalFailure extends RuntimeException {
    public LocalFailure(String message) {
        super(message);
    }

    public LocalFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
