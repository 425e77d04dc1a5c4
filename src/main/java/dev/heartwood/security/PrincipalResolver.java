package dev.heartwood.security;

import dev.heartwood.access.Caller;
import dev.heartwood.problem.Refusal;
import jakarta.servlet.http.HttpServletRequest;

/** Says who sent a request. A host replaces it with a CDI alternative to use credentials of its own. */
public interface PrincipalResolver {
    /** Throws a {@link Refusal} if the request carries no valid credential */
    Caller resolve(HttpServletRequest request);
}
