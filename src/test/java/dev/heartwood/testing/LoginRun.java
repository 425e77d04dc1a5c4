package dev.heartwood.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import org.apache.commons.io.function.IOConsumer;

/** {@code heartwood login}, run to its end, with the test for its browser. */
public record LoginRun(int status, String output) {
    public static LoginRun of(Path data, String url, IOConsumer<String> browser) throws IOException {
        Path link = Files.createTempFile(data.getParent(), "link", ".txt");
        Path opener = Files.writeString(
                Files.createTempFile(data.getParent(), "browser", ".sh"), "#!/bin/sh\necho \"$1\" > '" + link + "'\n");
        Files.setPosixFilePermissions(opener, PosixFilePermissions.fromString("rwx------"));
        ProcessBuilder builder =
                new ProcessBuilder("./heartwood", "--data", data.toString(), "login", url).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("HEARTWOOD_"));
        builder.environment()
                .putAll(Map.of(
                        "HEARTWOOD_DIST", TestDatabase.DIST.toString(),
                        "JAVA_HOME", System.getProperty("java.home"),
                        "BROWSER", opener.toString()));
        Process process = builder.start();
        try {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> !process.isAlive() || Files.readString(link).endsWith("\n"));
            if (process.isAlive()) {
                browser.accept(Files.readString(link).strip());
            }
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new LoginRun(process.onExit().join().exitValue(), output);
        } finally {
            process.destroy();
        }
    }
}
