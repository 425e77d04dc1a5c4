package dev.heartwood.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.client.LocalFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HostFileFuzzTest extends FileReaderTest {
    @Test
    void hostsJsonFiles() {
        fuzz(
                ".mcp.json",
                this::connect,
                "{\"mcpServers\": {\"other\": {\"command\": \"x\", \"timeout\": 10}}, \"a\": [1]}");
    }

    @Test
    void hostsTomlFiles() {
        fuzz("config.toml", this::connect, "model = \"x\"\n[mcp_servers.other]\ncommand = \"y\"\n");
    }

    /** A file is either left as it was, or gains the entry. */
    private void connect(Path file) throws IOException {
        byte[] before = Files.readAllBytes(file);
        try {
            new HostFile(file.getFileName().toString(), "https://memory.example/mcp", Map.of()).addTo(folder);
            assertThat(file).content(UTF_8).contains("https://memory.example/mcp");
        } catch (LocalFailure refused) {
            assertThat(file).hasBinaryContent(before);
            throw refused;
        }
    }
}
