package dev.heartwood.seal;

import org.jspecify.annotations.Nullable;

/** An envelope did not open: the key or the context is not the one it was sealed with, or it was altered. */
public final class BrokenSeal extends RuntimeException {
    BrokenSeal(String context, @Nullable Throwable cause) {
        super("The envelope for " + context + " does not open", cause);
    }
}
