package dev.heartwood.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.security.auth.module.UnixSystem;
import dev.heartwood.launcher.Ports;
import dev.heartwood.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the README's own commands, as whoever runs the tests and, if that is root, as a user who has nothing yet. */
class QuickStartProof {
    private static final Pattern COMMANDS = Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL);
    private static final String NOBODY = "65534";

    @TempDir
    Path home;

    private final List<String> shell = new ArrayList<>();

    @ParameterizedTest(name = "as nobody: {0}")
    @MethodSource("users")
    void fromTheArchive(boolean asNobody) throws Exception {
        Path unpacked = Files.createDirectory(home.resolve("my programs"));
        unpackArchive(unpacked);
        assertThat(unpacked.resolve("LICENSE")).content().contains("Apache License");
        assertThat(unpacked.resolve("THIRD-PARTY.txt")).content().contains("lucene-core", "picocli", "Payara");

        followTheReadme(unpacked, asNobody);

        assertThat(type(unpacked, "./omk-mcp --help")).contains("Usage: heartwood mcp");
        assertThat(home.resolve(".m2")).doesNotExist();
    }

    /** This builds what is committed. Nobody also has to download Maven and every library. */
    @ParameterizedTest(name = "as nobody: {0}")
    @MethodSource("users")
    void fromAFreshClone(boolean asNobody) throws Exception {
        Path clone = home.resolve("heartwood");
        Programs.run("git", "clone", "--no-hardlinks", ".", clone);

        followTheReadme(clone, asNobody);
    }

    static List<Boolean> users() {
        return new UnixSystem().getUid() == 0 ? List.of(false, true) : List.of(false);
    }

    static void unpackArchive(Path into) throws IOException {
        Programs.run("tar", "-xzf", System.getProperty("heartwood.archive"), "-C", into, "--strip-components=1");
    }

    private void followTheReadme(Path folder, boolean asNobody) throws Exception {
        shell.addAll(List.of(
                "env", "JAVA_HOME=" + System.getProperty("java.home"), "XDG_DATA_HOME=" + home.resolve("data")));
        if (asNobody) {
            Programs.run("chown", "-R", NOBODY + ":" + NOBODY, home);
            // Java takes the home folder from the list of users, where nobody has none.
            shell.addAll(List.of("HOME=" + home, "MAVEN_OPTS=-Duser.home=" + home));
            shell.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        List<String> blocks = COMMANDS.matcher(Files.readString(folder.resolve("README.md")))
                .results()
                .map(block -> block.group(1).strip())
                .toList();
        Path output = home.resolve("serve.txt");
        Process server = new ProcessBuilder(command(folder, "exec " + blocks.get(0) + " --port " + Ports.free()))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            await().atMost(Duration.ofMinutes(15))
                    .until(() -> !server.isAlive() || Files.readString(output).contains("# Recall"));
            assertThat(output).content().contains("Heartwood is ready");

            assertThat(type(folder, "echo a | {\n" + blocks.get(1) + "\n}"))
                    .contains("1 approved")
                    .containsPattern(
                            "\"hits\":.*Refunds are accepted.*\"promoted\"|\"hits\":.*\"promoted\".*Refunds are accepted");
            assertThat(type(folder, blocks.get(2))).contains("/mcp");
        } finally {
            server.destroy();
            server.waitFor();
        }
        assertThat(server.exitValue()).isZero();
    }

    private String type(Path folder, String script) throws IOException {
        return Programs.run(command(folder, script).toArray());
    }

    private List<String> command(Path folder, String script) {
        List<String> command = new ArrayList<>(shell);
        command.addAll(List.of("sh", "-ec", "cd \"$0\"\n" + script, folder.toString()));
        return command;
    }
}
