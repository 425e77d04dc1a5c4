package dev.heartwood.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.testing.Peers;
import dev.heartwood.testing.Programs;
import dev.heartwood.testing.ServerTest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the programs in {@code examples} against the suite's server. */
class ExamplesProof extends ServerTest {
    private static final Path JDK = Path.of(System.getProperty("java.home"), "bin");
    private static final String LIBRARIES = System.getProperty("java.class.path");
    private static final String REFUNDS = "Refunds are accepted for 30 days.";

    @Test
    void langChain4jRecallsAndRemembersOverMcp() throws IOException {
        company.fact(REFUNDS);

        assertThat(run("examples/langchain4j/MemoryTools.java", LIBRARIES)).contains(REFUNDS);

        assertThat(agentsOwnMemory()).isEqualTo("Dogs may travel on deck.");
    }

    @Test
    void aClientGeneratedFromTheServedDocumentCompilesAndWorks(@TempDir Path temp) throws IOException {
        company.fact(REFUNDS);
        Programs.run(
                JDK.resolve("java"),
                "-jar",
                Peers.folder("openapi-generator-cli.jar"),
                "generate",
                "--config=examples/openapi-client/generator.yaml",
                "--input-spec=" + anonymous.url() + "/openapi",
                "--output=" + temp);
        try (Stream<Path> files = Files.walk(temp.resolve("src/main/java"))) {
            Files.write(
                    temp.resolve("sources"),
                    files.filter(Files::isRegularFile).map(Path::toString).toList());
        }
        Programs.run(
                JDK.resolve("javac"),
                "-proc:none",
                "-cp",
                LIBRARIES,
                "-d",
                temp.resolve("classes"),
                "@" + temp.resolve("sources"));

        String output = run(
                "examples/openapi-client/RememberAndRecall.java",
                LIBRARIES + File.pathSeparator + temp.resolve("classes"));

        assertThat(output).contains(" is held", REFUNDS);
        assertThat(agentsOwnMemory()).isEqualTo("Dogs may travel on deck.");
    }

    private String run(String example, String classPath) throws IOException {
        String key = otherAgent.headers().get("Authorization").substring("Bearer ".length());
        return Programs.attempt(
                        Map.of("HEARTWOOD_URL", anonymous.url(), "HEARTWOOD_KEY", key),
                        JDK.resolve("java"),
                        "-cp",
                        classPath,
                        example)
                .succeeded();
    }

    private String agentsOwnMemory() {
        List<String> own = otherAgent.list("?own=true");
        assertThat(own).hasSize(1);
        return otherAgent.memory(own.get(0)).path("text").asText();
    }
}
