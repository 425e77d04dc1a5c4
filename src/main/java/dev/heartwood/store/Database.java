package dev.heartwood.store;

import dev.heartwood.schema.Migrations;
import dev.heartwood.seal.BrokenSeal;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import javax.sql.DataSource;
import org.eclipse.microprofile.config.Config;
import org.flywaydb.core.api.FlywayException;
import org.postgresql.util.PSQLException;

/** Sees that the schema is up to date, and refuses a database on which the guarantees would not hold. */
@Singleton
public class Database {
    private static final String UNSAFE_ROLE = """
            select from pg_roles r
            where pg_has_role(current_user, r.oid, 'member')
              and (r.rolsuper or r.rolbypassrls or r.rolcreaterole or r.rolreplication
                   or r.rolname in ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program')
                   or exists (select from pg_class where relowner = r.oid)
                   or exists (select from pg_namespace where nspowner = r.oid and nspname = current_schema()))
            """;
    private static final String UNGUARDED_TABLE = """
            select from pg_class c join pg_attribute a on a.attrelid = c.oid and a.attname = 'tenant_id'
            where c.relkind = 'r' and c.relnamespace = (select oid from pg_namespace where nspname = current_schema())
              and not (c.relrowsecurity and c.relforcerowsecurity)
            """;
    private static final String READABLE_KEYS = "select where has_table_privilege(to_regclass('tenant_key'), 'select')";

    private final Config config;
    private final Transactions transactions;

    @Inject
    Database(Config config, Transactions transactions) {
        this.config = config;
        this.transactions = transactions;
    }

    /** Whatever can be checked is checked before the first write, so that a refused start changes nothing. */
    public void prepare() {
        DataSource pool = reachablePool();
        String servingRole = transactions.call(TenantId.SYSTEM, tx -> {
            String role = safeServingRole(tx);
            if (tx.exists(Sql.of(READABLE_KEYS)) && isFounded(tx)) {
                requireMasterKey(tx);
            }
            return role;
        });
        config.getOptionalValue("heartwood.db.owner.user", String.class)
                .ifPresentOrElse(owner -> migrate(servingRole, owner), () -> requireCurrent(servingRole, pool));
        transactions.run(TenantId.SYSTEM, tx -> {
            safeServingRole(tx);
            if (tx.exists(Sql.of(UNGUARDED_TABLE))) {
                throw new CannotStart("a tenant table does not force row-level security. Turn it back on.");
            }
            openSystemTenant(tx);
        });
    }

    /** The data source that persistence.xml names. */
    @SuppressWarnings("BanJNDI") // the name is the operator's
    private DataSource reachablePool() {
        String name = config.getOptionalValue("heartwood.db.jndi", String.class).orElse("java:app/jdbc/heartwood");
        try {
            DataSource pool = InitialContext.doLookup(name);
            pool.getConnection().close();
            return pool;
        } catch (NamingException | SQLException e) {
            throw new CannotStart("the database cannot be reached: " + firstCause(e));
        }
    }

    private void migrate(String servingRole, String owner) {
        try {
            Migrations.grantingTo(servingRole)
                    .dataSource(
                            Settings.required(config, "heartwood.db.url"),
                            owner,
                            config.getOptionalValue("heartwood.db.owner.password", String.class)
                                    .orElse(""))
                    .load()
                    .migrate();
        } catch (FlywayException e) {
            throw new CannotStart("the schema cannot be migrated: " + e.getMessage());
        }
    }

    private static void requireCurrent(String servingRole, DataSource pool) {
        try {
            Migrations.grantingTo(servingRole).dataSource(pool).load().validate();
        } catch (FlywayException e) {
            throw new CannotStart("the schema is not that of this version. Run `heartwood migrate`, or set"
                    + " HEARTWOOD_DB_OWNER_USER and HEARTWOOD_DB_OWNER_PASSWORD. " + e.getMessage());
        }
    }

    /** Pools wrap the driver's words in their own. */
    private static String firstCause(Throwable failure) {
        return failure.getCause() == null || failure instanceof PSQLException
                ? String.valueOf(failure.getMessage())
                : firstCause(failure.getCause());
    }

    /** Returns the role's name. */
    private static String safeServingRole(Tx tx) {
        if (tx.exists(Sql.of(UNSAFE_ROLE))) {
            throw new CannotStart("HEARTWOOD_DB_USER could get round row-level security. Use a role that owns nothing,"
                    + " has no SUPERUSER, BYPASSRLS, CREATEROLE or REPLICATION, and is no member of a role that does.");
        }
        return tx.values(String.class, Sql.of("select current_user::text")).get(0);
    }

    private static void openSystemTenant(Tx tx) {
        // Nodes that start together would each found it.
        tx.values(Object.class, Sql.of("select pg_advisory_xact_lock(hashtext('heartwood system tenant'))"));
        if (!isFounded(tx)) {
            tx.found(TenantId.SYSTEM, Tx::tenant);
        }
        requireMasterKey(tx);
    }

    private static boolean isFounded(Tx tx) {
        return tx.exists(Sql.of("select from tenant_key where tenant_id = ?", TenantId.SYSTEM));
    }

    private static void requireMasterKey(Tx tx) {
        try {
            tx.keys();
        } catch (BrokenSeal e) {
            throw new CannotStart("HEARTWOOD_MASTER_KEY is not the key that this database was sealed with.");
        }
    }
}
