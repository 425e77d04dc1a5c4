package dev.heartwood.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
    @TempDir
    Path temp;

    @Test
    void theDemoFillsAThrowawayFolderAndDeletesIt() throws Exception {
        Path real = temp.resolve("real");
        Path output = temp.resolve("output.txt");
        Process demo = new Launcher(real, Map.of()).demo(Ports.free(), output);
        Path folder;
        try {
            String said = Files.readString(output);
            assertThat(said).contains("all invented").doesNotContain("hw_");
            folder = Path.of(said.replaceFirst("(?s).*keys are in (.*)/keys[.]env.*", "$1"));
            Launcher heartwood = new Launcher(folder, Map.of());
            Client owner = heartwood.client("OWNER");

            assertThat(heartwood
                            .client("HELP_BOT")
                            .recall(Map.of("query", "How long do I have to ask for a refund?"))
                            .findValuesAsText("text"))
                    .contains("We accept refunds within 7 days of delivery.");
            JsonNode queue = owner.get("/v2/review/queue").ok().path("items");
            assertThat(queue.findValuesAsText("kind"))
                    .contains("derived_fact", "steering", "dataset")
                    .contains("prompt_injection", "invisible_characters", "personal_data");
            assertThat(owner.get("/v2/proposals").ok().path("items")).hasSize(1);
            assertThat(owner.get("/v2/observations").ok().findValuesAsText("group_id"))
                    .satisfies(groups -> assertThat(groups.get(0)).isEqualTo(groups.get(1)));
            assertThat(owner.post("/v2/checks/run", Map.of()).ok().path("items").findValuesAsText("passed"))
                    .containsExactly("true", "true");
        } finally {
            if (demo.isAlive()) {
                Launcher.stop(demo);
            }
        }
        assertThat(folder).doesNotExist();
        assertThat(real).doesNotExist();
    }

    @Test
    void theDemoKeepsOutOfRealData() throws Exception {
        Path data = temp.resolve("data");
        Launcher heartwood = new Launcher(data, Map.of());

        heartwood.with("HEARTWOOD_DATA", data.toString()).run("demo").failedInOneLine("your real data");
        heartwood
                .with("HEARTWOOD_OBSERVATIONS_DIR", temp.toString())
                .run("demo")
                .failedInOneLine("Unset HEARTWOOD_OBSERVATIONS_DIR");
        Files.writeString(Files.createDirectory(data).resolve("keys.env"), "");
        heartwood.run("demo").failedInOneLine("Name a new folder");
    }
}
