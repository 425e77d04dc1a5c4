package dev.heartwood.schema;

import java.util.Map;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;

public final class Migrations {
    private Migrations() {}

    /** The migrations of this build, still without a login. {@code servingRole} is a name as PostgreSQL stores it. */
    public static FluentConfiguration grantingTo(String servingRole) {
        return Flyway.configure(Migrations.class.getClassLoader())
                .placeholders(Map.of("serving_role", '"' + servingRole.replace("\"", "\"\"") + '"'))
                // By default an older build accepts a newer schema. It would then revoke the grants on the new tables.
                .ignoreMigrationPatterns(new String[0])
                .failOnMissingLocations(true);
    }
}
