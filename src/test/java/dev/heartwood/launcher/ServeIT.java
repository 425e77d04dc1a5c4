package dev.heartwood.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heartwood.testing.Client;
import dev.heartwood.testing.Sockets;
import dev.heartwood.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;

class ServeIT extends LauncherTest {
    @Test
    void aServerKeepsEverythingThroughAStopAKillAndADamagedIndex() throws Exception {
        Launcher heartwood = new Launcher(temp.resolve("my data"), Map.of());
        server = heartwood.serve(Ports.free());
        Map<String, String> keys = heartwood.keys();
        assertThat(keys)
                .containsOnlyKeys(
                        "HEARTWOOD_URL", "HEARTWOOD_OPERATOR_KEY", "HEARTWOOD_OWNER_KEY", "HEARTWOOD_AGENT_KEY");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(heartwood.data())))
                .isEqualTo("rwx------");
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(heartwood.data().resolve("keys.env"))))
                .isEqualTo("rw-------");
        String refunds = heartwood.client("AGENT").remember("Refunds are accepted for 30 days.");
        assertThat(heartwood.typing("a\n", "review", "--as", "owner").out()).contains("1 approved");
        assertThat(heartwood.client("AGENT").find("Can I get my money back?")).containsExactly(refunds);
        if (OS.LINUX.isCurrentOs()) {
            Sockets.assertAllOnLoopback(server.children().findFirst().orElseThrow());
        }
        heartwood.run("serve", "--port", Integer.toString(Ports.free())).failedInOneLine("is in use");

        Launcher.stop(server);
        assertThat(heartwood.data().resolve("postgres/postmaster.pid")).doesNotExist();
        assertThat(Files.readString(heartwood.data().resolve("server.log"))).doesNotContain("Refunds", "hw_", "SEVERE");
        heartwood
                .with("HEARTWOOD_MASTER_KEY", Base64.getEncoder().encodeToString(new byte[32]))
                .run("serve", "--port", Integer.toString(Ports.free()))
                .failedInOneLine("HEARTWOOD_MASTER_KEY is not the key");
        damageIndex(heartwood.data().resolve("search-index"));

        int port = Ports.free();
        server = heartwood.serve(port);
        assertThat(heartwood.client("AGENT").find("Can I get my money back?")).containsExactly(refunds);
        assertThat(Files.readString(heartwood.data().resolve("server.log"))).contains("will be rebuilt");
        String pets = heartwood.client("AGENT").remember("Dogs may travel on deck.");
        server.destroyForcibly().waitFor();

        server = heartwood.serve(port);
        assertThat(heartwood.keys().get("HEARTWOOD_AGENT_KEY")).isEqualTo(keys.get("HEARTWOOD_AGENT_KEY"));
        assertThat(heartwood.client("AGENT").list("?own=true")).containsExactly(pets, refunds);
        assertThat(heartwood.client("AGENT").find("Dogs")).startsWith(pets);
    }

    @Test
    void aTakenPortIsAOneLineError() throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            new Launcher(temp.resolve("data"), Map.of())
                    .run("serve", "--port", Integer.toString(taken.getLocalPort()))
                    .failedInOneLine("Port " + taken.getLocalPort());
        }
    }

    @Test
    void anExternalDatabaseIsServedOnlyThroughARoleThatRowSecurityBinds() throws Exception {
        try (EmbeddedPostgres external = new EmbeddedPostgres(
                TestDatabase.DIST, new DataFolder(Files.createDirectory(temp.resolve("external"))))) {
            external.start();
            Map<String, String> settings = external.settings();
            Launcher heartwood = new Launcher(temp.resolve("data"), settings);

            heartwood
                    .with("HEARTWOOD_DB_USER", settings.get("HEARTWOOD_DB_OWNER_USER"))
                    .with("HEARTWOOD_DB_PASSWORD", settings.get("HEARTWOOD_DB_OWNER_PASSWORD"))
                    .run("serve", "--port", Integer.toString(Ports.free()))
                    .failedInOneLine("row-level security");

            server = heartwood.serve(Ports.free());
            Client agent = heartwood.client("AGENT");
            String id = agent.remember("The ferry is blue.");
            assertThat(heartwood.data().resolve("postgres")).doesNotExist();

            external.stop();
            agent.get("/v1/memories/" + id).refused(503, "system.unavailable");
            agent.get("/readyz").refused(503, "system.unavailable");
            agent.get("/healthz").ok();
            external.start();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> agent.get("/v1/memories/" + id).status() == 200);
            Launcher.stop(server);
        }
    }

    private static void damageIndex(Path index) throws IOException {
        try (Stream<Path> files = Files.walk(index)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".cfs")).toList()) {
                byte[] bytes = Files.readAllBytes(file);
                Arrays.fill(bytes, bytes.length / 4, bytes.length / 2, (byte) 7);
                Files.write(file, bytes);
            }
        }
    }
}
