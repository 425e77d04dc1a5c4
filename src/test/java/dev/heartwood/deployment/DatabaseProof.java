package dev.heartwood.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.launcher.Ports;
import dev.heartwood.seal.Secrets;
import dev.heartwood.testing.AppServer;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Company;
import dev.heartwood.testing.Programs;
import dev.heartwood.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On the oldest PostgreSQL, which any pg_dump from 15 on can read. */
class DatabaseProof {
    @TempDir
    Path temp;

    @Test
    void aNodeWithoutTheOwnersLoginStartsOnlyOnTheSchemaOfItsVersion() throws Exception {
        try (Site site = new Site(temp.resolve("site"), 15)) {
            Map<String, String> serving = site.settingsWithout("HEARTWOOD_DB_OWNER");
            refused(serving, "Run `heartwood migrate`");

            assertThat(Client.json(site.migrate().succeeded()).path("applied").asInt())
                    .isPositive();
            assertThat(Client.json(site.migrate().succeeded()).path("applied").asInt())
                    .isZero();
            try (AppServer node = start(serving)) {
                site.found(node.awaitReady()).fact("The ferry is blue.");
            }

            site.sql("""
                    insert into flyway_schema_history
                    values (9999, '9999', 'of a later version', 'SQL', 'V9999__later.sql', 1, 'heartwood_owner', now(), 1, true)
                    """);
            refused(serving, "the schema is not that of this version");
            assertThat(site.migrate().status()).isEqualTo(2);
        }
    }

    @Test
    void aMissingOrWrongMasterKeyStopsTheStartBeforeAMigration() throws Exception {
        try (Site site = new Site(temp.resolve("site"), 15)) {
            refused(site.settingsWithout("HEARTWOOD_MASTER_KEY"), "Set HEARTWOOD_MASTER_KEY");
            assertThat(site.sql("select from pg_tables where schemaname = 'public'"))
                    .isEmpty();

            try (AppServer node = start(site.settings())) {
                node.awaitReady();
            }
            site.sql("update flyway_schema_history set checksum = 0 where version is null");
            List<List<String>> history = site.sql("select * from flyway_schema_history order by 1");
            Map<String, String> wrong = site.settings();
            wrong.put("HEARTWOOD_MASTER_KEY", Base64.getEncoder().encodeToString(Secrets.random(32)));

            refused(wrong, "HEARTWOOD_MASTER_KEY is not the key");

            assertThat(site.sql("select * from flyway_schema_history order by 1"))
                    .isEqualTo(history);
            assertThat(Client.json(site.migrate().succeeded()).path("applied").asInt())
                    .isPositive();
        }
    }

    @Test
    void aDatabaseWithAnotherCertificateIsRefused() throws Exception {
        try (Site site = new Site(temp.resolve("site"), 15)) {
            Map<String, String> settings = site.settings();
            settings.put("HEARTWOOD_DB_URL", site.urlTrusting(Site.certify(temp, "stranger")));
            settings.put("HEARTWOOD_DIST", TestDatabase.DIST.toString());

            for (Programs.Ended refused : List.of(
                    Programs.attempt(settings, "./heartwood", "migrate"),
                    Programs.attempt(
                            settings,
                            "./heartwood",
                            "serve",
                            "--data",
                            temp.resolve("data"),
                            "--port",
                            Ports.free()))) {
                assertThat(refused.status()).isEqualTo(2);
                assertThat(refused.output()).contains("SSL error");
            }
        }
    }

    @Test
    void aDumpAndTheMasterKeyBringEverythingBackOnANewerPostgres() throws Exception {
        Path dump = temp.resolve("heartwood.dump");
        try (Site lost = new Site(temp.resolve("lost"), 15);
                Site spare = new Site(temp.resolve("spare"), 18)) {
            Map<String, String> index =
                    Map.of("HEARTWOOD_INDEX_DIR", temp.resolve("index").toString());
            Map<String, String> settings = lost.settings();
            settings.putAll(index);
            Company company;
            String refunds;
            try (AppServer node = start(settings)) {
                company = lost.found(node.awaitReady());
                refunds = company.fact("Refunds are accepted for 30 days.");
                assertThat(lost.as("heartwood_owner", "pg_dump", "--format=custom", "--file=" + dump, "heartwood")
                                .output())
                        .contains("row-level security");
                lost.as("postgres", "pg_dump", "--format=custom", "--file=" + dump, "heartwood")
                        .succeeded();
                company.fact("Refunds have been abolished.");
            }

            spare.as("postgres", "pg_restore", "--single-transaction", "--dbname=heartwood", dump)
                    .succeeded();
            settings = spare.settingsWithout("HEARTWOOD_DB_OWNER");
            settings.putAll(index);
            settings.put("HEARTWOOD_MASTER_KEY", lost.settings().get("HEARTWOOD_MASTER_KEY"));
            try (AppServer node = start(settings)) {
                node.awaitReady();
                Client agent = Site.at(node.url(), company.otherAgent);
                assertThat(agent.find("Can I get my money back?")).containsExactly(refunds);
                agent.remember("The journal goes on.");
            }
        }
    }

    private AppServer start(Map<String, String> settings) throws IOException {
        AppServer node = AppServer.named("payara", Files.createTempDirectory(temp, "node"))
                .with(settings);
        node.start(AppServer.WAR);
        return node;
    }

    private void refused(Map<String, String> settings, String reason) throws IOException {
        try (AppServer node = start(settings)) {
            assertThat(node.listens()).isFalse();
            assertThat(node.log().lines())
                    .anyMatch(line -> line.contains("Heartwood cannot start: ") && line.contains(reason));
            assertThat(node.log()).doesNotContain(settings.get("HEARTWOOD_DB_PASSWORD"));
        }
    }
}
