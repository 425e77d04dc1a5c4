package dev.heartwood.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.launcher.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;

final class WildFly extends AppServer {
    private final Path home =
            Path.of(requireNonNull(System.getProperty("heartwood.wildfly"), "WildFly needs -Penterprise"));
    private final int managementPort = Ports.free();

    WildFly(Path folder) throws IOException {
        super(folder);
        with(Map.of(
                "JAVA_HOME",
                System.getProperty("java.home"),
                "JAVA_OPTS",
                String.join(" ", JVM_OPTIONS) + " -Djava.net.preferIPv4Stack=true -Djava.io.tmpdir=" + folder
                        + " -Djboss.server.base.dir=" + folder));
    }

    @Override
    public void start(Path war) throws IOException {
        startEmpty();
        deploy(war);
    }

    @Override
    public void startEmpty() throws IOException {
        configure();
        launch(
                List.of(
                        home.resolve("bin/standalone.sh").toString(),
                        "-Djboss.server.base.dir=" + folder,
                        "-Djboss.http.port=" + port,
                        "-Djboss.https.port=" + Ports.free(),
                        "-Djboss.management.http.port=" + managementPort),
                " started in ");
    }

    @Override
    public void deploy(Path war) throws IOException {
        Files.deleteIfExists(marker(".undeployed"));
        Files.move(Files.copy(war, folder.resolve("arriving")), marker(""), StandardCopyOption.ATOMIC_MOVE);
        awaitWhileAlive(() -> Files.exists(marker(".deployed")) || Files.exists(marker(".failed")));
    }

    @Override
    public void undeploy() throws IOException {
        Files.delete(marker(""));
        awaitWhileAlive(() -> Files.exists(marker(".undeployed")));
    }

    @Override
    public String healthUrl() {
        return "http://127.0.0.1:" + managementPort + "/health";
    }

    private void configure() throws IOException {
        FileUtils.copyDirectory(
                home.resolve("standalone/configuration").toFile(),
                folder.resolve("configuration").toFile());
        Path deployments = Files.createDirectories(folder.resolve("deployments"));
        String script = "embed-server\n" + Files.readString(Path.of("deploy/wildfly/prepare.cli")) + commands;
        if (ownPool) {
            environment.put("HEARTWOOD_DB_JNDI", "java:/jdbc/heartwood");
            Files.copy(TestDatabase.DIST.resolve("cli/postgresql.jar"), deployments.resolve("postgresql.jar"));
            script += Files.readString(Path.of("deploy/wildfly/data-source.cli"));
        }
        Process cli = builder(List.of(
                        home.resolve("bin/jboss-cli.sh").toString(),
                        "--file=" + Files.writeString(folder.resolve("configure.cli"), script)))
                .start();
        String output = new String(cli.getInputStream().readAllBytes(), UTF_8);
        assertThat(cli.onExit().join().exitValue()).as(output).isZero();
    }

    private Path marker(String suffix) {
        return folder.resolve("deployments/" + (contextRoot.isEmpty() ? "ROOT" : contextRoot) + ".war" + suffix);
    }
}
