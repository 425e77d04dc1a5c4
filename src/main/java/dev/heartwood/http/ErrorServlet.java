package dev.heartwood.http;

import dev.heartwood.problem.Problem;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** web.xml's error page, for what the container refuses before any of Heartwood's code has run. */
@WebServlet("/WEB-INF/error")
public class ErrorServlet extends HttpServlet {
    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        // WildFly discards what the authentication mechanism wrote, and comes here.
        if (request.getAttribute(Problem.class.getName()) instanceof Problem refusal) {
            Replies.send(refusal, response);
            return;
        }
        Throwable thrown = request.getAttribute(RequestDispatcher.ERROR_EXCEPTION) instanceof Throwable cause
                ? cause
                : new IllegalStateException("The container answered " + response.getStatus());
        Replies.begin(request, response);
        Replies.send(Replies.problem(request, Replies.forStatus(response.getStatus(), thrown)), response);
    }
}
