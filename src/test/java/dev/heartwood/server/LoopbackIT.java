package dev.heartwood.server;

import dev.heartwood.testing.ServerTest;
import dev.heartwood.testing.Sockets;
import dev.heartwood.testing.SuiteContainer;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class LoopbackIT extends ServerTest {
    @Test
    @EnabledOnOs(OS.LINUX)
    void theSuitesServerHasNoSocketOffLoopback() throws IOException {
        company.fact("The ferry is blue.");
        agent.find("ferry");

        Sockets.assertAllOnLoopback(SuiteContainer.server().jvm());
    }
}
