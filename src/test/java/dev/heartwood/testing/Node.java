package dev.heartwood.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs the checks that are written in JavaScript. */
public final class Node {
    // The oldest that ESLint supports.
    private static final Runtime.Version OLDEST = Runtime.Version.parse("20.19");

    private static boolean installed;

    private Node() {}

    public static synchronized void installPackages() throws IOException, InterruptedException {
        if (installed) {
            return;
        }
        Programs.require(onPath("node") && onPath("npm"), "Node and npm are not on the PATH");
        String version = run("node", "--print", "process.versions.node.replace(/([.]0)+$/, '')")
                .strip();
        Programs.require(
                Runtime.Version.parse(version).compareTo(OLDEST) >= 0, "Node " + version + " is older than " + OLDEST);
        run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund");
        installed = true;
    }

    public static void requireChromium() {
        Programs.require(
                !System.getenv().getOrDefault("CHROMIUM", "").isEmpty()
                        || Stream.of("chromium", "chromium-browser", "google-chrome")
                                .anyMatch(Node::onPath),
                "Chromium is not on the PATH, and CHROMIUM does not name it");
    }

    public static String run(String... command) throws IOException, InterruptedException {
        return run(Map.of(), command);
    }

    public static String run(Map<String, String> environment, String... command)
            throws IOException, InterruptedException {
        Path log = Files.createTempFile("heartwood-node", ".txt");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().put("HEARTWOOD_DIST", System.getProperty("heartwood.dist"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().putAll(environment);
        Process process = builder.start();
        boolean ended = process.waitFor(10, TimeUnit.MINUTES);
        if (!ended) {
            process.descendants().forEach(ProcessHandle::destroy);
            process.destroy();
        }
        String output = Files.readString(log);
        Files.delete(log);
        assertThat(ended).as("%s did not end:%n%s", List.of(command), output).isTrue();
        assertThat(process.exitValue()).as("%s:%n%s", List.of(command), output).isZero();
        return output;
    }

    private static boolean onPath(String program) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
    }
}
