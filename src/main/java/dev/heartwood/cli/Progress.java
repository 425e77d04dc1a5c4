package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Tells of long work on standard error, every few seconds. Quick work shows nothing. */
final class Progress implements AutoCloseable {
    static final long POLL_MILLIS = 200;
    private static final long EVERY_SECONDS = 2;
    private static final int BAR_WIDTH = 30;

    private final Terminal terminal;
    private final long start = System.nanoTime();
    private long shownAt;
    private boolean drawn;

    Progress(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Asks again and again until the answer is {@code finished}. */
    static JsonNode await(Terminal terminal, String work, Supplier<JsonNode> ask, Predicate<JsonNode> finished)
            throws InterruptedException {
        Progress progress = new Progress(terminal);
        JsonNode answer = ask.get();
        while (!finished.test(answer)) {
            progress.show(work);
            Thread.sleep(POLL_MILLIS);
            answer = ask.get();
        }
        return answer;
    }

    void show(String state) {
        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
        if (seconds >= shownAt + EVERY_SECONDS) {
            shownAt = seconds;
            terminal.note(state + " ... " + seconds + " s");
        }
    }

    /** On a terminal the bar is redrawn in place. JDK 22 to 24 take a pipe for one too. */
    @SuppressWarnings("SystemConsoleNull")
    void show(String work, long done, long total) {
        int filled = (int) (BAR_WIDTH * Math.min(done, total) / Math.max(1, total));
        String bar = work + " [" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] " + done + " of " + total;
        if (System.console() == null) {
            show(bar);
        } else {
            terminal.noteInPlace(bar);
            drawn = true;
        }
    }

    @Override
    public void close() {
        if (drawn) {
            terminal.note("");
        }
    }
}
