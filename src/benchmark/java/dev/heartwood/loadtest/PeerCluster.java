package dev.heartwood.loadtest;

import com.sun.security.auth.module.UnixSystem;
import dev.heartwood.client.LocalFailure;
import dev.heartwood.launcher.Ports;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** The peers' PostgreSQL with pgvector: durable, on loopback, and with room to keep its indexes in memory. */
final class PeerCluster implements Closeable {
    final Database database;

    private final Path programs;
    private final Path data;

    PeerCluster(Path installation, Path folder) throws IOException {
        programs = installation.toAbsolutePath().resolve("bin");
        data = folder.resolve("peers");
        if (!Files.isExecutable(programs.resolve("initdb"))) {
            throw new LocalFailure(installation + " has no bin/initdb. See docs/performance.md.");
        }
        Path password = folder.resolve("peers.password");
        if (!Files.exists(data)) {
            Files.writeString(password, UUID.randomUUID().toString());
            run(
                    "initdb",
                    "--username=" + Database.USER,
                    "--pwfile=" + password,
                    "--auth=scram-sha-256",
                    "--encoding=UTF8",
                    "--locale=C");
        }
        database = new Database(Ports.free(), "postgres", Files.readString(password));
    }

    void start() throws IOException {
        Files.writeString(data.resolve("postgresql.auto.conf"), """
                listen_addresses = '127.0.0.1'
                port = %s
                unix_socket_directories = ''
                max_connections = 800
                shared_buffers = 1GB
                work_mem = 32MB
                maintenance_work_mem = 512MB
                max_wal_size = 4GB
                random_page_cost = 1.1
                jit = off
                """.formatted(database.port()));
        run("pg_ctl", "start", "--wait", "--log=" + data.resolve("server.log"));
        database.execute("create extension if not exists vector");
    }

    @Override
    public void close() throws IOException {
        if (Files.exists(data.resolve("postmaster.pid"))) {
            run("pg_ctl", "stop", "--wait", "--mode=fast");
        }
    }

    private void run(String program, String... arguments) throws IOException {
        // PostgreSQL will not run as root. In a user namespace of its own, it is nobody.
        List<String> command =
                new ArrayList<>(new UnixSystem().getUid() == 0 ? List.of("unshare", "--user") : List.of());
        command.addAll(List.of(programs.resolve(program).toString(), "--pgdata=" + data));
        command.addAll(List.of(arguments));
        Workbench.output(Workbench.child(command));
    }
}
