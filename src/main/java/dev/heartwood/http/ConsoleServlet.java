package dev.heartwood.http;

import dev.heartwood.problem.Code;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Serves the console, which holds no data and so is open. Every path but a file's gets the same page. */
@WebServlet(ConsoleServlet.PATH + "/*")
public class ConsoleServlet extends HttpServlet {
    static final String PATH = "/console";

    private static final Map<String, String> MEDIA_TYPES =
            Map.of("js", "text/javascript;charset=UTF-8", "css", "text/css;charset=UTF-8", "svg", "image/svg+xml");

    @SuppressWarnings("NullAway.Init")
    private ConsoleFiles files;

    @Override
    public void init() throws ServletException {
        try {
            files = new ConsoleFiles(getServletContext());
        } catch (IOException e) {
            throw new ServletException(e);
        }
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String path = Objects.toString(request.getPathInfo(), "/");
        response.setHeader("Content-Security-Policy", files.policy());
        if (path.startsWith(ConsoleFiles.ASSETS)) {
            sendAsset(path, request, response);
        } else {
            response.setHeader("Referrer-Policy", "same-origin");
            response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
            send("text/html;charset=UTF-8", files.page(path), response);
        }
    }

    private void sendAsset(String path, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Optional<byte[]> file = files.asset(path);
        if (file.isEmpty()) {
            Replies.send(
                    Replies.problem(request, Code.NOT_FOUND.refusal("This build has no such file. Reload the page.")),
                    response);
            return;
        }
        response.setHeader("Cache-Control", "public, max-age=31536000, immutable");
        send(MEDIA_TYPES.getOrDefault(path.substring(path.lastIndexOf('.') + 1), "text/plain"), file.get(), response);
    }

    private static void send(String mediaType, byte[] body, HttpServletResponse response) throws IOException {
        response.setContentType(mediaType);
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }
}
