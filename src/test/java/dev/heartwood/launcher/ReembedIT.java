package dev.heartwood.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.testing.Client;
import dev.heartwood.testing.MockEmbeddings;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReembedIT extends LauncherTest {
    @Test
    void anotherModelTakesOverWholeAndItsOutageLosesNothing() throws Exception {
        Launcher heartwood = new Launcher(temp.resolve("data"), Map.of());
        int port = Ports.free();
        server = heartwood.serve(port);
        Client agent = heartwood.client("AGENT");
        String refunds = agent.remember("Refunds are accepted.");
        heartwood.typing("a\n", "review", "--as", "owner");
        assertThat(agent.find("Can I get my money back?")).containsExactly(refunds);
        assertThat(agent.find("sdnufer detpecca")).isEmpty();
        Launcher.stop(server);

        try (MockEmbeddings endpoint = new MockEmbeddings()) {
            server = heartwood
                    .with("HEARTWOOD_EMBEDDING_URL", endpoint.url())
                    .with("HEARTWOOD_EMBEDDING_MODEL", "anagrams")
                    .with("HEARTWOOD_EMBEDDING_KEY", MockEmbeddings.KEY)
                    .serve(port);

            assertThat(agent.find("sdnufer detpecca")).containsExactly(refunds);
            assertThat(agent.find("Can I get my money back?")).isEmpty();
            int embedded = endpoint.texts.get();
            assertThat(heartwood.run("reembed", "--as", "operator").out())
                    .contains("endpoint-anagrams", "for 1 versions");
            assertThat(heartwood.run("reembed", "--as", "operator").out()).contains("for 0 versions");
            assertThat(endpoint.texts).hasValue(embedded);

            endpoint.down = true;
            String dogs = agent.remember("Dogs travel.");
            agent.post("/v1/memories/recall", Map.of("query", "dogs")).refused(503, "system.unavailable");
            endpoint.down = false;
            assertThat(agent.find("sgod levart")).startsWith(dogs);
        }
        assertThat(Files.readString(heartwood.data().resolve("server.log"))).doesNotContain(MockEmbeddings.KEY, "Dogs");
    }
}
