package dev.heartwood.http;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Leads to the console from the root and from OMK's inbox. A filter, because WildFly gives the bare root to JAX-RS. */
@WebFilter(urlPatterns = "/*", asyncSupported = true)
public class ConsoleEntrances extends HttpFilter {
    private static final Map<String, String> PAGES =
            Map.of("", "/", "/", "/", ConsoleServlet.PATH, "/", "/observe/inbox", "/feedback");

    /** Whether the request gets a file of the console or is led there. Neither holds data. */
    public static boolean include(HttpServletRequest request) {
        return request.getServletPath().equals(ConsoleServlet.PATH)
                || page(request).isPresent();
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        Optional<String> page = page(request);
        if (page.isEmpty()) {
            chain.doFilter(request, response);
            return;
        }
        String query = request.getQueryString() == null ? "" : "?" + request.getQueryString();
        response.setStatus(HttpServletResponse.SC_FOUND);
        response.setHeader(
                "Location", request.getServletContext().getContextPath() + ConsoleServlet.PATH + page.get() + query);
    }

    private static Optional<String> page(HttpServletRequest request) {
        return Optional.ofNullable(PAGES.get(request.getServletPath() + Objects.toString(request.getPathInfo(), "")))
                .filter(page ->
                        request.getMethod().equals("GET") || request.getMethod().equals("HEAD"));
    }
}
