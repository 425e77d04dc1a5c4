package dev.heartwood.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** A test of how sources are read, with no server and no keys. */
abstract class DryRuns {
    @TempDir
    Path folder;

    Path file(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    /** It exits 1 exactly if it refuses a row. */
    JsonNode read(Path source, String... options) {
        Shell.Result result = run(source, options);
        assertThat(result.status()).as(result.err()).isLessThan(2);
        JsonNode answer = Client.json(result.out());
        assertThat(result.status()).isEqualTo(answer.path("refused").isEmpty() ? 0 : 1);
        return answer;
    }

    JsonNode rows(Path source, String... options) {
        JsonNode answer = read(source, options);
        assertThat(answer.path("refused")).isEmpty();
        return answer.path("rows");
    }

    String failure(Path source, String... options) {
        Shell.Result result = run(source, options);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).doesNotContain("Exception");
        return result.err();
    }

    static List<String> each(JsonNode items, String pointer) {
        return items.valueStream().map(item -> item.at(pointer).asText()).toList();
    }

    private Shell.Result run(Path source, String... options) {
        return new Shell(folder).run("import " + source + " --dry-run --json " + String.join(" ", options));
    }
}
