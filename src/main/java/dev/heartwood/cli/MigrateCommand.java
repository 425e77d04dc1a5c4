package dev.heartwood.cli;

import dev.heartwood.client.LocalFailure;
import dev.heartwood.launcher.DataFolder;
import dev.heartwood.schema.Migrations;
import java.util.Map;
import java.util.concurrent.Callable;
import org.flywaydb.core.api.FlywayException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "migrate",
        description =
                "Bring the schema at HEARTWOOD_DB_URL up to date as HEARTWOOD_DB_OWNER_USER, and grant HEARTWOOD_DB_USER its rights.")
final class MigrateCommand implements Callable<Integer> {
    @ParentCommand
    Heartwood heartwood;

    @Override
    public Integer call() {
        Terminal terminal = heartwood.terminal();
        int applied = migrate();
        terminal.show(
                Map.of("applied", applied),
                () -> terminal.line("The schema is up to date. Migrations applied: " + applied + "."));
        return 0;
    }

    private static int migrate() {
        String serving = required("HEARTWOOD_DB_USER");
        String owner = required("HEARTWOOD_DB_OWNER_USER");
        // Narrowing the owner's rights to the serving role's would leave nobody able to migrate.
        if (serving.equals(owner)) {
            throw new LocalFailure("HEARTWOOD_DB_USER must be another role than HEARTWOOD_DB_OWNER_USER.");
        }
        try {
            return Migrations.grantingTo(serving)
                    .dataSource(
                            required("HEARTWOOD_DB_URL"),
                            owner,
                            DataFolder.variable("HEARTWOOD_DB_OWNER_PASSWORD").orElse(""))
                    .load()
                    .migrate()
                    .migrationsExecuted;
        } catch (FlywayException e) {
            throw new LocalFailure(
                    "The migration failed: " + String.valueOf(e.getMessage()).replaceAll("(\\s|-{4,})+", " "), e);
        }
    }

    private static String required(String name) {
        return DataFolder.variable(name).orElseThrow(() -> new LocalFailure("Set " + name + "."));
    }
}
