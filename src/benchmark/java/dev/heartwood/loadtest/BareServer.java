package dev.heartwood.loadtest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.heartwood.client.LocalFailure;
import dev.heartwood.launcher.Payara;
import dev.heartwood.launcher.Ports;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** {@code BareInsert} on Heartwood's Payara, with its options, its heap and its pool's size, writing to its PostgreSQL. */
final class BareServer implements Closeable {
    /** By name, because this JVM has no servlet API with which to load it. */
    private static final String SERVLET = "dev.heartwood.loadtest.BareInsert";

    private static final String DESCRIPTOR = """
            <web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
              <servlet><servlet-name>insert</servlet-name><servlet-class>%s</servlet-class></servlet>
              <servlet-mapping><servlet-name>insert</servlet-name><url-pattern>/v1/memories</url-pattern></servlet-mapping>
              <data-source>
                <name>java:app/jdbc/bare</name>
                <class-name>org.postgresql.ds.PGSimpleDataSource</class-name>
                <server-name>127.0.0.1</server-name>
                <port-number>%s</port-number>
                <database-name>%s</database-name>
                <user>%s</user>
                <password>%s</password>
                <max-pool-size>32</max-pool-size>
              </data-source>
            </web-app>
            """;

    private final int port = Ports.free();
    private final Database database;
    private final Path log;
    private final Process process;

    BareServer(Path folder, Server heartwood) throws IOException {
        Report.progress("Starting the bare servlet");
        database = new Database(
                heartwood.database().port(), "postgres", heartwood.database().password());
        database.execute(
                "create table bare_insert (id bigint generated always as identity primary key, body text not null)");
        log = Files.createDirectories(folder).resolve("server.log");
        List<String> command = new ArrayList<>(List.of(
                Workbench.jdkTool("java"),
                "-Xmx" + heartwood.heapMb + "m",
                "-Djava.io.tmpdir=" + folder,
                Payara.COLLECTOR,
                Payara.OPEN_ANYWAY,
                "-jar",
                Workbench.dist().resolve("payara-micro.jar").toString(),
                "--port",
                Integer.toString(port)));
        command.addAll(Payara.options(folder));
        command.addAll(List.of("--deploy", war(folder).toString(), "--contextroot", "/"));
        process = Workbench.child(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    void awaitReady() {
        Load.await("the bare servlet", () -> {
            try {
                String output = Files.readString(log, ISO_8859_1);
                if (!process.isAlive()) {
                    throw new LocalFailure("The bare servlet's server stopped:\n" + output);
                }
                return output.contains(" ready in ");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    Wire connect() {
        return new Wire(port);
    }

    void requireRows(int rows) {
        if (database.number("select count(*) from bare_insert") != rows) {
            throw new LocalFailure("The bare servlet did not commit all of its " + rows + " rows.");
        }
    }

    private Path war(Path folder) throws IOException {
        Path war = folder.resolve("bare.war");
        String servlet = SERVLET.replace('.', '/') + ".class";
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(war));
                InputStream code = requireNonNull(BareServer.class.getResourceAsStream("/" + servlet))) {
            zip.putNextEntry(new ZipEntry("WEB-INF/web.xml"));
            zip.write(DESCRIPTOR
                    .formatted(SERVLET, database.port(), database.name(), Database.USER, database.password())
                    .getBytes(UTF_8));
            zip.putNextEntry(new ZipEntry("WEB-INF/classes/" + servlet));
            code.transferTo(zip);
            zip.putNextEntry(new ZipEntry("WEB-INF/lib/postgresql.jar"));
            Files.copy(Workbench.dist().resolve("cli/postgresql.jar"), zip);
        }
        return war;
    }

    @Override
    public void close() {
        Workbench.stop(process);
    }
}
