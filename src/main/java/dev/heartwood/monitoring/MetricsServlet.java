package dev.heartwood.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heartwood.http.Replies;
import dev.heartwood.problem.Code;
import dev.heartwood.problem.Refusal;
import dev.heartwood.seal.Secrets;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.MessageDigest;
import org.eclipse.microprofile.config.Config;

/** The scraper has a token of its own, which opens nothing else and is checked without the database. */
@WebServlet("/metrics")
public class MetricsServlet extends HttpServlet {
    @Inject
    private Metrics metrics;

    @Inject
    private Config config;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            requireToken(request);
        } catch (Refusal refusal) {
            Replies.send(Replies.problem(request, refusal), response);
            return;
        }
        response.setContentType(PrometheusTextFormatWriter.CONTENT_TYPE);
        PrometheusTextFormatWriter.create().write(response.getOutputStream(), metrics.collect());
    }

    private void requireToken(HttpServletRequest request) {
        String header = request.getHeader("Authorization");
        if (header == null) {
            throw Code.AUTH_MISSING.refusal("Send the header `Authorization: Bearer <HEARTWOOD_METRICS_TOKEN>`.");
        }
        if (config.getOptionalValue("heartwood.metrics.token", String.class)
                .filter(token -> MessageDigest.isEqual(hash("Bearer " + token.strip()), hash(header)))
                .isEmpty()) {
            throw Code.AUTH_INVALID.refusal("Metrics are given only for the server's HEARTWOOD_METRICS_TOKEN.");
        }
    }

    private static byte[] hash(String text) {
        return Secrets.sha256(text.getBytes(UTF_8));
    }
}
