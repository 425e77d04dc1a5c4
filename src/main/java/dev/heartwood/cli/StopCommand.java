package dev.heartwood.cli;

import dev.heartwood.launcher.LocalServer;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(name = "stop", description = "Stop the data folder's server.")
final class StopCommand implements Callable<Integer> {
    @ParentCommand
    Heartwood heartwood;

    @Override
    public Integer call() throws IOException {
        Terminal terminal = heartwood.terminal();
        boolean stopped = LocalServer.stop(heartwood.folder());
        terminal.show(
                Map.of("stopped", stopped),
                () -> terminal.line(
                        stopped
                                ? "Stopped."
                                : "No server is running in "
                                        + heartwood.folder().path() + "."));
        return 0;
    }
}
