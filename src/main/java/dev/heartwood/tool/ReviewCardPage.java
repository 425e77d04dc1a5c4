package dev.heartwood.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Map;

/** The review card: an MCP App in one self-contained page. */
public final class ReviewCardPage {
    public static final String URI = "ui://omk/observation-review/v1.html";
    private static final String MEDIA_TYPE = "text/html;profile=mcp-app";

    private ReviewCardPage() {}

    public static Map<String, String> listing() {
        return Map.of(
                "uri", URI, "name", "observation-review", "title", "Observation review card", "mimeType", MEDIA_TYPE);
    }

    public static Map<String, String> contents() {
        return Map.of(
                "uri",
                URI,
                "mimeType",
                MEDIA_TYPE,
                "text",
                resource("review-card.html")
                        .replace("/* host-bridge.js */", resource("host-bridge.js"))
                        .replace("/* review-card.js */", resource("review-card.js")));
    }

    private static String resource(String name) {
        try (InputStream stream = requireNonNull(ReviewCardPage.class.getResourceAsStream(name), name)) {
            return new String(stream.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
