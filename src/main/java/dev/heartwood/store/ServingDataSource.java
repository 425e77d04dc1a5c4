package dev.heartwood.store;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.ds.common.BaseDataSource;

/**
 * The class behind web.xml's data source, because no portable syntax puts settings into a deployment descriptor. A
 * server fills in its own defaults for what the descriptor leaves out, so whatever is set on this object is ignored.
 */
public final class ServingDataSource extends PGSimpleDataSource {
    private static final int SILENCE_SECONDS = 90;
    private static final int CHECK_SECONDS = 10;

    private final transient Config config = ConfigProvider.getConfig();

    @Override
    public Connection getConnection(@Nullable String ignoredUser, @Nullable String ignoredPassword)
            throws SQLException {
        return quickToCheck(configure(new PGSimpleDataSource(), config).getConnection());
    }

    /**
     * Payara checks a connection with no time limit, and closes them all once a check fails. With a limit, that frees the
     * requests that wait for a silent database long before their own.
     */
    @SuppressWarnings("ReferenceEquality")
    private static Connection quickToCheck(Connection connection) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            try {
                return switch (method.getName()) {
                    case "isValid" -> connection.isValid(CHECK_SECONDS);
                    case "equals" -> proxy == arguments[0];
                    default -> method.invoke(connection, arguments);
                };
            } catch (InvocationTargetException e) {
                throw requireNonNull(e.getCause());
            }
        };
        return (Connection) Proxy.newProxyInstance(
                ServingDataSource.class.getClassLoader(), new Class<?>[] {Connection.class}, handler);
    }

    static <T extends BaseDataSource> T configure(T configured, Config config) throws SQLException {
        // The URL overrides these.
        configured.setApplicationName("heartwood");
        // Of several hosts, the one that takes writes. A standby could also still honour a revoked key.
        configured.setTargetServerType("primary");
        // Otherwise a database that falls silent keeps the pool's connections for good.
        configured.setSocketTimeout(SILENCE_SECONDS);
        String url = config.getOptionalValue("heartwood.db.url", String.class)
                .orElseThrow(() -> new SQLException("Set HEARTWOOD_DB_URL or HEARTWOOD_DB_JNDI."));
        try {
            configured.setURL(url);
        } catch (IllegalArgumentException quotesTheUrl) {
            // The URL may hold a password.
            throw new SQLException("HEARTWOOD_DB_URL must be like jdbc:postgresql://127.0.0.1:5432/heartwood.");
        }
        config.getOptionalValue("heartwood.db.user", String.class).ifPresent(configured::setUser);
        config.getOptionalValue("heartwood.db.password", String.class).ifPresent(configured::setPassword);
        // The server's details quote the failing row.
        configured.setLogServerErrorDetail(false);
        return configured;
    }
}
