package dev.heartwood.store;

import java.sql.SQLException;
import javax.sql.XAConnection;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;
import org.postgresql.xa.PGXADataSource;

/**
 * {@link ServingDataSource} for WildFly, which cannot be told in web.xml to check its connections and would keep dead
 * ones for ever. An XA connection reports its own death. It is a transaction's only resource, so nothing is prepared.
 */
public final class ServingXaDataSource extends PGXADataSource {
    private final transient Config config = ConfigProvider.getConfig();

    @Override
    public XAConnection getXAConnection(@Nullable String ignoredUser, @Nullable String ignoredPassword)
            throws SQLException {
        return ServingDataSource.configure(new PGXADataSource(), config).getXAConnection();
    }
}
