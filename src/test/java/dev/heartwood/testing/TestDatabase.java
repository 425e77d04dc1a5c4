package dev.heartwood.testing;

import dev.heartwood.launcher.DataFolder;
import dev.heartwood.launcher.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FileUtils;

/** The suite's PostgreSQL: the one that the launcher runs, in a temporary folder. {@code -Dheartwood.postgres} chooses another version. */
public final class TestDatabase {
    public static final Path DIST = Path.of(System.getProperty("heartwood.dist"));

    private static Path folder;
    private static EmbeddedPostgres postgres;

    private TestDatabase() {}

    static void start() throws IOException {
        folder = Files.createTempDirectory("heartwood-test");
        postgres = new EmbeddedPostgres(
                Optional.ofNullable(System.getProperty("heartwood.postgres"))
                        .map(version -> Peers.folder("postgres-" + version))
                        .orElse(DIST),
                new DataFolder(folder));
        postgres.start();
    }

    static void stop() throws IOException {
        if (postgres != null) {
            postgres.close();
            FileUtils.deleteQuietly(folder.toFile());
        }
    }

    public static Path folder() {
        return folder;
    }

    public static Map<String, String> settings() {
        return postgres.settings();
    }

    public static Connection asServingRole() throws SQLException {
        return DriverManager.getConnection(
                settings().get("HEARTWOOD_DB_URL"),
                settings().get("HEARTWOOD_DB_USER"),
                settings().get("HEARTWOOD_DB_PASSWORD"));
    }

    public static Connection asSuperuser() throws SQLException {
        return postgres.connectAsSuperuser("heartwood");
    }

    /** Runs SQL as the superuser. */
    public static List<List<String>> sql(String sql) {
        try (Connection connection = asSuperuser()) {
            return sql(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public static List<List<String>> sql(Connection connection, String sql) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                ResultSet result = statement.getResultSet();
                while (result.next()) {
                    List<String> row = new ArrayList<>();
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        row.add(result.getString(column));
                    }
                    rows.add(row);
                }
            }
        }
        return rows;
    }

    public static List<String> tenantTables() {
        return sql(
                        "select tablename from pg_tables where schemaname = 'public' and tablename <> 'flyway_schema_history'")
                .stream()
                .map(row -> row.get(0))
                .toList();
    }
}
