package dev.heartwood.http;

import dev.heartwood.json.Json;
import dev.heartwood.problem.Code;
import dev.heartwood.problem.Problem;
import dev.heartwood.problem.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;

public final class Replies {
    public static final String PROBLEM_JSON = "application/problem+json";

    private static final String REQUEST_ID = "X-Request-Id";

    private Replies() {}

    public static void begin(HttpServletRequest request, HttpServletResponse response) {
        response.setHeader(REQUEST_ID, requestId(request));
        response.setHeader("Cache-Control", "no-store");
        response.setHeader("X-Content-Type-Options", "nosniff");
    }

    public static String requestId(HttpServletRequest request) {
        if (request.getAttribute(REQUEST_ID) == null) {
            request.setAttribute(REQUEST_ID, UUID.randomUUID().toString());
        }
        return (String) request.getAttribute(REQUEST_ID);
    }

    public static Problem problem(HttpServletRequest request, Throwable failure) {
        String id = requestId(request);
        return Refusal.problemFor(failure, id).inRequest(id);
    }

    /** The refusal that a bare status from the container stands for, or {@code otherwise} if it is no refusal. */
    public static Throwable forStatus(int status, Throwable otherwise) {
        return switch (status) {
            case 400 -> Code.VALIDATION.refusal("The request's URL or one of its headers is malformed.");
            case 404 -> Code.NOT_FOUND.refusal("No such route. /openapi lists them.");
            case 405, 501 ->
                Code.METHOD_NOT_ALLOWED.refusal("This route does not take that method. /openapi lists those it does.");
            case 406 -> Code.NOT_ACCEPTABLE.refusal("Answers are JSON. Accept application/json.");
            case 415 ->
                Code.UNSUPPORTED_MEDIA_TYPE.refusal(
                        "Send the body as JSON, with the header `Content-Type: application/json`.");
            default -> otherwise;
        };
    }

    public static Map<String, String> headers(Problem problem) {
        return switch (problem.status()) {
            case HttpServletResponse.SC_UNAUTHORIZED -> Map.of("WWW-Authenticate", "Bearer realm=\"heartwood\"");
            // The rest of the body is not worth waiting for.
            case HttpServletResponse.SC_REQUEST_TIMEOUT -> Map.of("Connection", "close");
            case 429, HttpServletResponse.SC_SERVICE_UNAVAILABLE ->
                Map.of("Retry-After", problem.retryAfter().orElse(2).toString());
            default -> Map.of();
        };
    }

    public static void send(Problem problem, HttpServletResponse response) throws IOException {
        headers(problem).forEach((name, value) -> {
            if (!response.containsHeader(name)) {
                response.setHeader(name, value);
            }
        });
        send(problem.status(), PROBLEM_JSON, problem, response);
    }

    public static void send(int status, String mediaType, Object value, HttpServletResponse response)
            throws IOException {
        byte[] body = Json.bytes(value);
        response.setStatus(status);
        response.setContentType(mediaType);
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }
}
