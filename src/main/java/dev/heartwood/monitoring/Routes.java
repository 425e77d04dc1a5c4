package dev.heartwood.monitoring;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.json.Json;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Names a request in Heartwood's own words. Its path and method are the sender's, and may hold anything. */
@Singleton
class Routes {
    private static final Set<String> METHODS = Set.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");

    private volatile List<Route> documented = List.of();

    private record Route(String template, Pattern pattern) {
        static Route of(String template) {
            return new Route(
                    template, Pattern.compile(Pattern.quote(template).replaceAll("[{]\\w+}", "\\\\E[^/]+\\\\Q")));
        }

        long variables() {
            return template.chars().filter(letter -> letter == '{').count();
        }
    }

    void load(@Observes @Initialized(ApplicationScoped.class) ServletContext context) {
        try (InputStream document = context.getResourceAsStream("/META-INF/openapi.json")) {
            documented = Json.read(document.readAllBytes(), JsonNode.class)
                    .path("paths")
                    .propertyStream()
                    .map(Map.Entry::getKey)
                    .map(Route::of)
                    .sorted(Comparator.comparingLong(Route::variables))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String method(HttpServletRequest request) {
        return METHODS.contains(request.getMethod()) ? request.getMethod() : "other";
    }

    /** The template in the OpenAPI document, or else the pattern of the servlet. */
    String route(HttpServletRequest request) {
        String path = request.getServletPath() + Objects.toString(request.getPathInfo(), "");
        return documented.stream()
                .filter(route -> route.pattern().matcher(path).matches())
                .map(Route::template)
                .findFirst()
                .orElseGet(() -> request.getHttpServletMapping().getPattern());
    }
}
