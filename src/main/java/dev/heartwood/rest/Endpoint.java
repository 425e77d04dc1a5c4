package dev.heartwood.rest;

import dev.heartwood.access.Caller;
import dev.heartwood.attachment.Download;
import dev.heartwood.http.Replies;
import dev.heartwood.idempotency.Answer;
import dev.heartwood.problem.Problem;
import dev.heartwood.problem.Refusal;
import dev.heartwood.security.Authenticated;
import dev.heartwood.store.Paging;
import jakarta.inject.Inject;
import jakarta.security.enterprise.SecurityContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.util.Optional;

/** The base of every resource. JAX-RS wants a constructor without arguments, so resources use field injection. */
public abstract class Endpoint {
    public static final String WORKAREA = "X-OML-Workarea";
    public static final String IDEMPOTENCY_KEY = "Idempotency-Key";
    public static final String REPLAY = "Idempotency-Replay";

    static final String EXISTING = "existing";

    @Inject
    private SecurityContext security;

    @Inject
    private HttpServletRequest request;

    protected Caller caller() {
        return Authenticated.caller(security);
    }

    /** The body of an answer. {@link Answers} marks it if it is a replay. */
    protected <T> T unwrap(Answer<T> answer) {
        if (answer.replayed()) {
            request.setAttribute(REPLAY, true);
        }
        return answer.value();
    }

    /** For an operation that answers 200 when what it would create exists. */
    protected void markExisting() {
        request.setAttribute(EXISTING, true);
    }

    /** Whatever the bytes are, a browser only saves them. */
    protected Response download(Download file) {
        StreamingOutput body = out -> {
            OutputStream buffered = new BufferedOutputStream(out);
            try {
                file.writer().writeTo(buffered);
            } catch (RuntimeException failure) {
                // Part of the answer may have gone, and then no mapper hears of this.
                throw Refusal.of(Replies.problem(request, failure));
            }
            buffered.flush();
        };
        return Response.ok(body, MediaType.APPLICATION_OCTET_STREAM)
                .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"" + file.fileName() + "\"")
                .header("Content-Security-Policy", "default-src 'none'; sandbox")
                .header(HttpHeaders.CONTENT_LENGTH, file.sizeBytes().orElse(null))
                .build();
    }

    protected Problem inThisRequest(Problem problem) {
        return problem.inRequest(Replies.requestId(request));
    }

    protected static Paging paging(Optional<Integer> limit, Optional<String> cursor) {
        return new Paging(limit.orElse(Paging.DEFAULT_LIMIT), cursor);
    }
}
