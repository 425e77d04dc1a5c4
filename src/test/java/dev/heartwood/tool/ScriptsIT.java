package dev.heartwood.tool;

import dev.heartwood.testing.Node;
import java.io.IOException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Brings the JavaScript checks that need no application server into the Maven build. */
class ScriptsIT {
    @BeforeAll
    static void installPackages() throws IOException, InterruptedException {
        Node.installPackages();
    }

    @Test
    void everyScriptPassesTheLinter() throws IOException, InterruptedException {
        Node.run("npm", "run", "lint");
    }

    @Test
    void shippedScriptsPassTheTypeCheck() throws IOException, InterruptedException {
        Node.run("npm", "run", "typecheck");
    }

    @Test
    void checkerJudgesTraces() throws IOException, InterruptedException {
        Node.run("node", "--test", "src/test/js/trigger-check.test.js");
    }

    @Test
    void cardWorksInABrowserAgainstTheServer() throws IOException, InterruptedException {
        Node.requireChromium();
        Node.run(
                "node",
                "--test",
                "--test-concurrency=1",
                "src/test/js/card/host-bridge.test.js",
                "src/test/js/card/review-card.test.js");
    }
}
