package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.client.Api;
import dev.heartwood.client.Refused;
import java.util.Map;

/** A one-time link into the console. It is printed only to a terminal, so that no log or agent's transcript holds one. */
final class SignInLink {
    private SignInLink() {}

    static void print(Terminal terminal, Api server, String key) {
        JsonNode link = server.post("/auth/links", Map.of("key", key));
        terminal.show(link, () -> {
            terminal.line("Open the console with this link, which works once, within 10 minutes:");
            terminal.line("  " + link.path("url").asText());
        });
    }

    /** For a server that has just started, and must go on running if the key has been revoked. */
    static void offer(Terminal terminal, Api server, String key) {
        if (!terminal.json() && Terminal.outputIsSeen()) {
            try {
                print(terminal, server, key);
            } catch (Refused refused) {
                terminal.note("No sign-in link could be made: " + refused.getMessage());
            }
        }
    }
}
