package dev.heartwood.launcher;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A test that starts a server of its own. */
public abstract class LauncherTest {
    @TempDir
    protected Path temp;

    protected Process server;

    @AfterEach
    void stopServer() throws InterruptedException {
        if (server != null && server.isAlive()) {
            Launcher.stop(server);
        }
    }
}
