package dev.heartwood.rest;

import dev.heartwood.http.Replies;
import dev.heartwood.problem.Code;
import dev.heartwood.problem.Problem;
import dev.heartwood.problem.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import java.text.ParseException;

/** Gives every failure, JAX-RS's own included, the form of a problem. */
@Provider
public class ProblemMapper implements ExceptionMapper<Throwable> {
    @Context
    private HttpServletRequest request;

    @Override
    public Response toResponse(Throwable failure) {
        Problem problem = Replies.problem(request, translate(failure));
        Response.ResponseBuilder response =
                Response.status(problem.status()).type(Replies.PROBLEM_JSON).entity(problem);
        Replies.headers(problem).forEach(response::header);
        if (failure instanceof WebApplicationException routing) {
            response.header(HttpHeaders.ALLOW, routing.getResponse().getHeaderString(HttpHeaders.ALLOW));
        }
        return response.build();
    }

    private static Throwable translate(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Refusal) {
                return cause;
            }
            if (cause instanceof ParseException && failure instanceof ProcessingException) {
                return Code.VALIDATION.refusal("The Accept or Content-Type header is malformed.");
            }
        }
        return failure instanceof WebApplicationException routing
                ? Replies.forStatus(routing.getResponse().getStatus(), failure)
                : failure;
    }
}
