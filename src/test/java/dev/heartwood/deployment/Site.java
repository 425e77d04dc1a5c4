package dev.heartwood.deployment;

import static java.util.stream.Collectors.toMap;

import dev.heartwood.launcher.DataFolder;
import dev.heartwood.launcher.EmbeddedPostgres;
import dev.heartwood.launcher.EnvFile;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Company;
import dev.heartwood.testing.Peers;
import dev.heartwood.testing.Programs;
import dev.heartwood.testing.TestDatabase;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A company's own PostgreSQL, which takes only TLS and was set up by the DBA's script, and the secrets of its nodes. */
final class Site implements Closeable {
    final Path certificate;
    final Path privateKey;

    private final EmbeddedPostgres postgres;
    private final Map<String, String> secrets;

    Site(Path folder, int postgresVersion) throws IOException, SQLException {
        Files.createDirectories(folder);
        postgres = new EmbeddedPostgres(Peers.folder("postgres-" + postgresVersion), new DataFolder(folder));
        secrets = new EnvFile(folder.resolve("secrets.env")).read();
        certificate = certify(folder, "site");
        privateKey = folder.resolve("site.key");
        postgres.start();
        Files.writeString(folder.resolve("postgres/pg_hba.conf"), "hostssl all all 127.0.0.1/32 scram-sha-256\n");
        Files.writeString(
                folder.resolve("postgres/postgresql.conf"),
                "ssl = on\nssl_cert_file = '%s'\nssl_key_file = '%s'\n".formatted(certificate, privateKey),
                StandardOpenOption.APPEND);
        postgres.start();
        try (Connection connection = postgres.connectAsSuperuser("postgres")) {
            TestDatabase.sql(connection, "drop database heartwood");
            TestDatabase.sql(connection, "drop role heartwood, heartwood_owner");
        }
        as("postgres", "psql", "--no-psqlrc", "--file", "deploy/postgresql/create.sql")
                .succeeded();
    }

    /** A self-signed certificate for 127.0.0.1, with its key beside it. */
    static Path certify(Path folder, String name) throws IOException {
        Path certificate = folder.resolve(name + ".crt");
        Programs.run(
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "rsa:2048",
                "-nodes",
                "-subj",
                "/CN=127.0.0.1",
                "-addext",
                "subjectAltName=IP:127.0.0.1",
                "-keyout",
                folder.resolve(name + ".key"),
                "-out",
                certificate);
        return certificate;
    }

    /** Everything, the owner's login included. */
    Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>(postgres.settings());
        settings.put("HEARTWOOD_DB_URL", urlTrusting(certificate));
        settings.put("HEARTWOOD_MASTER_KEY", secrets.get("HEARTWOOD_MASTER_KEY"));
        settings.put("HEARTWOOD_ENROLLMENT_TOKEN", secrets.get("HEARTWOOD_ENROLLMENT_TOKEN"));
        settings.put("HEARTWOOD_METRICS_TOKEN", "for-the-scraper");
        return settings;
    }

    Map<String, String> settingsWithout(String prefix) {
        return settings().entrySet().stream()
                .filter(setting -> !setting.getKey().startsWith(prefix))
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    String urlTrusting(Path authority) {
        return postgres.settings().get("HEARTWOOD_DB_URL") + "?sslmode=verify-full&sslrootcert=" + authority;
    }

    Programs.Ended migrate() throws IOException {
        Map<String, String> environment = settingsWithout("HEARTWOOD_MASTER_KEY");
        environment.put("HEARTWOOD_DIST", TestDatabase.DIST.toString());
        return Programs.attempt(environment, "./heartwood", "migrate", "--json");
    }

    /** Claims the new server, and founds a tenant. */
    Company found(Client anonymous) {
        return new Company(anonymous.holding(anonymous
                .post("/v2/bootstrap/claim", Map.of("enrollment_token", secrets.get("HEARTWOOD_ENROLLMENT_TOKEN")))
                .ok()
                .path("token")
                .asText()));
    }

    /** Runs one of PostgreSQL's client programs. */
    Programs.Ended as(String role, Object... command) throws IOException {
        URI server = URI.create(postgres.settings().get("HEARTWOOD_DB_URL").substring("jdbc:".length()));
        Map<String, String> environment = settings();
        environment.putAll(Map.of(
                "PGHOST", server.getHost(),
                "PGPORT", Integer.toString(server.getPort()),
                "PGUSER", role,
                "PGPASSWORD",
                        secrets.get(
                                role.equals("postgres")
                                        ? "HEARTWOOD_DB_SUPERUSER_PASSWORD"
                                        : "HEARTWOOD_DB_OWNER_PASSWORD")));
        return Programs.attempt(environment, command);
    }

    Connection asSuperuser() throws SQLException {
        return postgres.connectAsSuperuser("heartwood");
    }

    List<List<String>> sql(String sql) throws SQLException {
        try (Connection connection = asSuperuser()) {
            return TestDatabase.sql(connection, sql);
        }
    }

    void stopDatabase() throws IOException {
        postgres.close();
    }

    void startDatabase() throws IOException {
        postgres.start();
    }

    @Override
    public void close() throws IOException {
        postgres.close();
    }

    /** The same caller, at another address. */
    static Client at(String url, Client caller) {
        return new Client(url, caller.contract(), caller.headers());
    }
}
