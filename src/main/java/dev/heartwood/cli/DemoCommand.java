package dev.heartwood.cli;

import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import dev.heartwood.demo.SupportDesk;
import dev.heartwood.launcher.DataFolder;
import dev.heartwood.launcher.LocalServer;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "demo",
        description = "Run Heartwood with an invented support desk, until Ctrl-C or SIGTERM."
                + " Its data is deleted then, unless --data names a new folder to keep it in.")
final class DemoCommand implements Callable<Integer> {
    /** Each would put the invented data among a real server's. */
    private static final List<String> OUTSIDE_STORES =
            List.of("HEARTWOOD_DB_URL", "HEARTWOOD_DB_JNDI", "HEARTWOOD_INDEX_DIR", "HEARTWOOD_OBSERVATIONS_DIR");

    @ParentCommand
    Heartwood heartwood;

    @Option(names = "--port", paramLabel = "PORT", description = "The port on 127.0.0.1 (default: ${DEFAULT-VALUE}).")
    int port = 8090;

    @Override
    public Integer call() throws IOException, InterruptedException {
        for (String store : OUTSIDE_STORES) {
            if (DataFolder.variable(store).isPresent()) {
                throw new LocalFailure("The demo keeps its data in a folder of its own. Unset " + store + ".");
            }
        }
        Terminal terminal = heartwood.terminal();
        boolean kept = heartwood.data != null;
        DataFolder folder =
                kept ? forDemo(heartwood.folder()) : new DataFolder(Files.createTempDirectory("heartwood-demo"));
        LocalServer server = new LocalServer(folder, port, false);
        Closeable everything = () -> {
            server.close();
            if (!kept) {
                FileUtils.deleteQuietly(folder.path().toFile());
            }
        };
        return OnSignal.closing(everything, terminal, 0, () -> {
            server.start(() -> terminal.note("Starting Heartwood in " + folder.path() + " ..."));
            if (!Files.exists(mark(folder))) {
                terminal.note("Filling the support desk ...");
                fill(server, folder);
            }
            terminal.show(
                    Map.of("url", server.url(), "keys", folder.keys().path().toString()),
                    () -> greet(terminal, server, folder, kept));
            SignInLink.offer(terminal, Api.at(server.url()), ownerKey(folder));
            server.supervise(terminal::note);
        });
    }

    private static DataFolder forDemo(DataFolder folder) throws IOException {
        if (folder.equals(DataFolder.standard())) {
            throw new LocalFailure(folder.path() + " is the folder for your real data. Give the demo another.");
        }
        if (Files.exists(folder.path()) && !Files.exists(mark(folder)) && !PathUtils.isEmpty(folder.path())) {
            throw new LocalFailure(folder.path() + " holds something other than a finished demo. Name a new folder.");
        }
        return folder;
    }

    private static Path mark(DataFolder folder) {
        return folder.path().resolve("demo.txt");
    }

    private static String ownerKey(DataFolder folder) throws IOException {
        return folder.keys().read().getOrDefault("HEARTWOOD_OWNER_KEY", "");
    }

    private static void fill(LocalServer server, DataFolder folder) throws IOException, InterruptedException {
        Map<String, String> keys = folder.keys().read();
        SupportDesk.fill(Api.at(server.url()), ownerKey(folder))
                .forEach((principal, token) -> keys.put(
                        "HEARTWOOD_" + principal.toUpperCase(Locale.ROOT).replace('-', '_') + "_KEY", token));
        folder.keys().write(keys);
        Files.writeString(mark(folder), "`heartwood demo` filled this folder with invented data.\n");
    }

    private static void greet(Terminal terminal, LocalServer server, DataFolder folder, boolean kept) {
        """
        The demo is ready at %s. Its company, people and memories are all invented.
        Start with the feedback inbox: two people say that refunds last 30 days, and the agents say 7.
        Everyone's keys are in %s. Ctrl-C stops it%s.
        For a new sign-in link: ./heartwood console --as owner --data %s
        """.formatted(
                        server.url(),
                        folder.keys().path(),
                        kept ? "" : " and deletes its data",
                        ServeCommand.quoted(folder.path()))
                .lines()
                .forEach(terminal::line);
    }
}
