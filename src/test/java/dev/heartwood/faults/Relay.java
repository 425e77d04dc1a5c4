package dev.heartwood.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.lucene.util.IOUtils;

/** Stands between a server and its database, as a network does, and fails as one does. */
final class Relay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger commitsToLose = new AtomicInteger();
    private volatile boolean silent;

    Relay(int target) throws IOException {
        start(() -> {
            while (!listener.isClosed()) {
                Socket caller = listener.accept();
                sockets.add(caller);
                if (!silent) {
                    Socket database = new Socket(InetAddress.getLoopbackAddress(), target);
                    sockets.add(database);
                    start(() -> copy(caller, database));
                    start(() -> copy(database, caller));
                }
            }
            return listener;
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Cuts that many connections after PostgreSQL has committed, and before the server has heard so. */
    void loseAnswersToCommits(int count) {
        commitsToLose.set(count);
        await().atMost(Duration.ofMinutes(2)).until(() -> commitsToLose.get() <= 0);
    }

    /** From now on nothing arrives, and nothing is closed either. */
    void fallSilent() {
        silent = true;
    }

    @Override
    public void close() {
        IOUtils.closeWhileHandlingException(listener);
        IOUtils.closeWhileHandlingException(sockets);
        threads.shutdown();
    }

    private Socket copy(Socket from, Socket to) throws IOException {
        to.setTcpNoDelay(true);
        byte[] buffer = new byte[1 << 16];
        try {
            for (int count; (count = from.getInputStream().read(buffer)) > 0 && !silent; ) {
                // CommandComplete: C, its length, and the command's tag.
                if (new String(buffer, 0, count, UTF_8).contains("C\0\0\0\013COMMIT\0")
                        && commitsToLose.getAndDecrement() > 0) {
                    break;
                }
                to.getOutputStream().write(buffer, 0, count);
            }
        } finally {
            if (!silent) {
                IOUtils.closeWhileHandlingException(from, to);
            }
        }
        return from;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // a copy ends by failing, when its socket is closed
    private void start(Callable<?> work) {
        threads.submit(work);
    }
}
