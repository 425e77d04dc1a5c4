package dev.heartwood.cli;

import dev.heartwood.client.LocalFailure;
import java.io.Closeable;
import java.io.IOException;

/** Stops child processes however this one ends. */
final class OnSignal {
    private OnSignal() {}

    interface Work {
        void run() throws IOException, InterruptedException;
    }

    /** Runs {@code work}, then closes {@code resource}. A signal closes it early, and the process exits with {@code status}. */
    static int closing(Closeable resource, Terminal terminal, int status, Work work)
            throws IOException, InterruptedException {
        // The signal also ends the work, and two closings at once would delete files under each other.
        Object closing = new Object();
        Closeable inTurn = () -> {
            synchronized (closing) {
                resource.close();
            }
        };
        Thread hook = new Thread(() -> {
            try {
                inTurn.close();
                Runtime.getRuntime().halt(status);
            } catch (IOException | LocalFailure e) {
                terminal.note("heartwood: " + e.getMessage());
            }
        });
        Runtime.getRuntime().addShutdownHook(hook);
        try (inTurn) {
            work.run();
            return 0;
        } finally {
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException signalled) {
                // Whatever failed in the work failed because of the signal. The hook ends the process.
                Thread.currentThread().join();
            }
        }
    }
}
