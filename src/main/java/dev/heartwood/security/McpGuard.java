package dev.heartwood.security;

import dev.heartwood.problem.Code;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.Config;

/** Keeps web pages away from {@code /mcp}, and decides when local mode may stand in for a key. */
@Singleton
class McpGuard {
    private static final String LOOPBACK_HOST = "(?:localhost|127\\.0\\.0\\.1|\\[::1])(?::[0-9]{1,5})?";
    private static final Pattern HOST = Pattern.compile(LOOPBACK_HOST, Pattern.CASE_INSENSITIVE);
    private static final Pattern ORIGIN = Pattern.compile("https?://" + LOOPBACK_HOST, Pattern.CASE_INSENSITIVE);
    private static final Pattern ADDRESS = Pattern.compile("127(?:\\.[0-9]+){3}|\\[?(?:0:0:0:0:0:0:0|:):1]?");
    private static final Pattern FORWARDING = Pattern.compile(
            "forwarded|via|x-forwarded-.*|x-real-ip|x-original-.*|(?:cf-connecting|true-client)-ip",
            Pattern.CASE_INSENSITIVE);

    private final List<String> origins;
    private final Optional<Path> localKeyFile;

    @Inject
    McpGuard(Config config) {
        origins =
                config.getOptionalValues("heartwood.mcp.origins", String.class).orElse(List.of());
        localKeyFile = config.getOptionalValue("heartwood.local.key.file", String.class)
                .map(Path::of);
    }

    void check(HttpServletRequest request) {
        if (!isMcp(request)) {
            return;
        }
        for (String origin : Collections.list(request.getHeaders("Origin"))) {
            if (!ORIGIN.matcher(origin).matches() && (localKeyFile.isPresent() || !origins.contains(origin))) {
                throw Code.ORIGIN_REFUSED.refusal(
                        "A page from this origin may not call /mcp. Outside local mode, HEARTWOOD_MCP_ORIGINS lists those that may.");
            }
        }
        if (localKeyFile.isPresent() && !isLocal(request)) {
            throw Code.ORIGIN_REFUSED.refusal(
                    "Local mode serves only direct requests to a loopback address. To serve others, start without --local and use keys.");
        }
    }

    /** The local principal's key, for a request that has passed {@link #check}. The launcher writes it once the server is up. */
    Optional<String> localKey(HttpServletRequest request) {
        if (localKeyFile.isEmpty() || !isMcp(request)) {
            return Optional.empty();
        }
        try {
            return Optional.of(Files.readString(localKeyFile.get())
                    .replaceFirst("^\\w+=", "")
                    .strip());
        } catch (IOException e) {
            throw Code.UNAVAILABLE.refusal("Local mode has no key yet. Try again shortly.");
        }
    }

    static boolean isMcp(HttpServletRequest request) {
        return Set.of("/mcp", "/mcp/").contains(Authentication.path(request));
    }

    private static boolean isLocal(HttpServletRequest request) {
        return ADDRESS.matcher(request.getLocalAddr()).matches()
                && ADDRESS.matcher(request.getRemoteAddr()).matches()
                && HOST.matcher(Objects.toString(request.getHeader("Host"), "")).matches()
                && Collections.list(request.getHeaderNames()).stream().noneMatch(FORWARDING.asMatchPredicate());
    }
}
