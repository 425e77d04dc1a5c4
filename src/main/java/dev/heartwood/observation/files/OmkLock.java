package dev.heartwood.observation.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.heartwood.json.Json;
import dev.heartwood.observation.CamelCase;
import dev.heartwood.observation.Omk;
import dev.heartwood.problem.Code;
import dev.heartwood.problem.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/** OMK's lock on a file: whoever creates {@code <path>.lock} holds it. A lock of the OS's would not keep OMK out. */
final class OmkLock {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration STALE = Duration.ofSeconds(30);
    private static final String HOSTNAME = hostname();

    private OmkLock() {}

    interface Work<T> {
        T run() throws IOException;
    }

    @CamelCase
    private record Holder(String owner, long pid, String hostname, String acquiredAt) {}

    static <T> T holding(Path file, Work<T> work) throws IOException {
        JsonFiles.createFolder(requireNonNull(file.getParent()));
        Path lock = file.resolveSibling(file.getFileName() + ".lock");
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!acquire(lock)) {
            if (System.nanoTime() - deadline > 0) {
                throw Code.UNAVAILABLE.refusal("Another process holds " + lock.getFileName() + ". Try again shortly.");
            }
            if (isAbandoned(lock)) {
                takeOver(lock);
            }
            LockSupport.parkNanos(5_000_000);
        }
        try {
            return work.run();
        } finally {
            Files.deleteIfExists(lock);
        }
    }

    private static boolean acquire(Path lock) throws IOException {
        try {
            Files.write(
                    lock,
                    Json.bytes(new Holder(
                            UUID.randomUUID().toString(),
                            ProcessHandle.current().pid(),
                            HOSTNAME,
                            Omk.time(Instant.now()))),
                    StandardOpenOption.CREATE_NEW);
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        }
    }

    /** Of two who find the same abandoned lock, the slower must not delete the one that the quicker has just made. */
    private static synchronized void takeOver(Path lock) throws IOException {
        try (FileChannel guard = FileChannel.open(
                lock.resolveSibling(".takeover"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            if (guard.lock().isValid() && isAbandoned(lock)) {
                Files.deleteIfExists(lock);
            }
        }
    }

    /** Whether a process on another host is alive cannot be known, so its lock stands. */
    private static boolean isAbandoned(Path lock) throws IOException {
        Instant staleBefore = Instant.now().minus(STALE);
        try {
            boolean old = Files.getLastModifiedTime(lock).toInstant().isBefore(staleBefore);
            try {
                return JsonFiles.read(lock, Holder.class, holder -> true)
                        .filter(holder -> old || holder.acquiredAt().compareTo(Omk.time(staleBefore)) < 0)
                        .filter(holder -> holder.hostname().equals(HOSTNAME)
                                && ProcessHandle.of(holder.pid()).isEmpty())
                        .isPresent();
            } catch (Refusal halfWritten) {
                return old;
            }
        } catch (NoSuchFileException released) {
            return false;
        }
    }

    /** The JDK's own way asks DNS. */
    private static String hostname() {
        try (InputStream name = new ProcessBuilder("uname", "-n").start().getInputStream()) {
            return new String(name.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            return "unknown";
        }
    }
}
