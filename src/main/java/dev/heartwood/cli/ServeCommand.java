package dev.heartwood.cli;

import dev.heartwood.client.Api;
import dev.heartwood.launcher.DataFolder;
import dev.heartwood.launcher.Detached;
import dev.heartwood.launcher.LocalServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(name = "serve", description = "Run Heartwood and its database on this machine, until Ctrl-C or SIGTERM.")
final class ServeCommand implements Callable<Integer> {
    @ParentCommand
    Heartwood heartwood;

    @Option(names = "--port", paramLabel = "PORT", description = "The port on 127.0.0.1 (default: ${DEFAULT-VALUE}).")
    int port = 8080;

    @Option(
            names = "--local",
            description = "Let any program on this machine use /mcp without a key, as an agent that writes in main.")
    boolean local;

    @Option(names = "--detach", description = "Return once the server is ready, and leave it running until `stop`.")
    boolean detach;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Terminal terminal = heartwood.terminal();
        DataFolder folder = heartwood.folder();
        LocalServer server = new LocalServer(folder, port, local);
        if (detach) {
            return Detached.start(Heartwood.class, arguments(folder), terminal::note)
                    ? announce(terminal, folder, server)
                    : 2;
        }
        return OnSignal.closing(server, terminal, 0, () -> {
            server.start(() -> terminal.note("Starting Heartwood in " + folder.path() + " ..."));
            announce(terminal, folder, server);
            server.supervise(terminal::note);
        });
    }

    private List<String> arguments(DataFolder folder) {
        return List.of("serve", "--json", "--data=" + folder.path(), "--port=" + port, "--local=" + local);
    }

    private int announce(Terminal terminal, DataFolder folder, LocalServer server) throws IOException {
        terminal.show(
                Map.of("url", server.url(), "keys", folder.keys().path().toString()),
                () -> greet(terminal, folder, server.url()));
        Optional.ofNullable(folder.keys().read().get("HEARTWOOD_OWNER_KEY"))
                .ifPresent(owner -> SignInLink.offer(terminal, Api.at(server.url()), owner));
        return 0;
    }

    private void greet(Terminal terminal, DataFolder folder, String url) {
        String data = heartwood.data == null ? "" : " --data " + quoted(folder.path());
        """
        Heartwood is ready at %s. %4$s

          . %s

          # Connect an MCP host: claude-code, codex, cursor or vscode
          ./heartwood connect claude-code%3$s

          # Remember
          curl "$HEARTWOOD_URL/v1/memories" -H "Authorization: Bearer $HEARTWOOD_AGENT_KEY" \\
            -H 'Content-Type: application/json' -d '{"text": "Refunds are accepted for 30 days."}'

          # Review, in a browser or here
          ./heartwood console --as owner%3$s
          ./heartwood review --as owner%3$s

          # Recall
          curl "$HEARTWOOD_URL/v1/memories/recall" -H "Authorization: Bearer $HEARTWOOD_AGENT_KEY" \\
            -H 'Content-Type: application/json' -d '{"query": "Can I get my money back?"}'
        """.formatted(
                        url,
                        quoted(folder.keys().path()),
                        data,
                        detach
                                ? "`./heartwood stop" + data + "` stops it. Next:"
                                : "Ctrl-C stops it. In another terminal:")
                .lines()
                .forEach(terminal::line);
    }

    static String quoted(Path path) {
        String text = path.toString();
        return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
