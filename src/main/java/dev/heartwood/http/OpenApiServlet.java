package dev.heartwood.http;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;

/**
 * Serves the document as the build wrote it, under any context root. Payara's own endpoint would add a field that
 * OpenAPI does not allow.
 */
@WebServlet("/openapi")
public class OpenApiServlet extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try (InputStream document = getServletContext().getResourceAsStream("/META-INF/openapi.json")) {
            response.setContentType("application/json");
            document.transferTo(response.getOutputStream());
        }
    }
}
