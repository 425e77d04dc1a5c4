package dev.heartwood.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import jakarta.servlet.ServletContext;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The console as the WAR holds it. Its files are addressed under a digest of them all, so a browser may keep them for
 * good and never mixes two builds.
 */
final class ConsoleFiles {
    static final String ASSETS = "/assets/";

    private static final String IMPORT_MAP = "<script type=\"importmap\">";

    private final SortedMap<String, byte[]> files = new TreeMap<>();
    private final String folder;
    private final String page;

    ConsoleFiles(ServletContext context) throws IOException {
        read(context, ConsoleServlet.PATH + "/");
        MessageDigest build = sha256();
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            build.update(file.getKey().getBytes(UTF_8));
            build.update(file.getValue());
        }
        folder = ASSETS + HexFormat.of().formatHex(build.digest(), 0, 8) + "/";
        page = new String(files.remove("index.html"), UTF_8)
                .replace("<!-- preloads -->", preloads())
                .replace("{assets}/", "." + folder);
    }

    Optional<byte[]> asset(String path) {
        return path.startsWith(folder)
                ? Optional.ofNullable(files.get(path.substring(folder.length())))
                : Optional.empty();
    }

    /** The one page, for a path below the console's. Its base is relative, so that any context root and proxy will do. */
    byte[] page(String path) {
        int depth = (int) path.chars().filter(letter -> letter == '/').count() - 1;
        return page.replace("{base}", "./" + "../".repeat(depth)).getBytes(UTF_8);
    }

    /** The import map is the only inline script. */
    String policy() {
        int start = page.indexOf(IMPORT_MAP) + IMPORT_MAP.length();
        String importMap = page.substring(start, page.indexOf("</script>", start));
        return String.join(
                "; ",
                "default-src 'none'",
                "script-src 'self' 'sha256-"
                        + Base64.getEncoder().encodeToString(sha256().digest(importMap.getBytes(UTF_8))) + "'",
                "style-src 'self'",
                "img-src 'self'",
                "connect-src 'self'",
                "base-uri 'self'",
                "form-action 'none'",
                "frame-ancestors 'none'",
                "require-trusted-types-for 'script'",
                "trusted-types lit-html");
    }

    /** A browser would otherwise find the modules that every page needs one round trip at a time. */
    private String preloads() {
        return files.keySet().stream()
                .filter(name -> name.matches("(app|ui)/.*[.]js|lit-html/lit-html[.]js"))
                .map(name -> "<link rel=\"modulepreload\" href=\"{assets}/" + name + "\">")
                .collect(joining());
    }

    private void read(ServletContext context, String parent) throws IOException {
        for (String path : context.getResourcePaths(parent)) {
            if (path.endsWith("/")) {
                read(context, path);
            } else {
                try (InputStream file = context.getResourceAsStream(path)) {
                    files.put(path.substring(ConsoleServlet.PATH.length() + 1), file.readAllBytes());
                }
            }
        }
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
