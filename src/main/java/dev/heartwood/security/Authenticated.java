package dev.heartwood.security;

import dev.heartwood.access.Caller;
import dev.heartwood.problem.Code;
import jakarta.security.enterprise.CallerPrincipal;
import jakarta.security.enterprise.SecurityContext;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;

/** Carries the caller from the authentication mechanism, through the container, to the transports. */
public final class Authenticated extends CallerPrincipal {
    private final transient Caller caller;

    Authenticated(Caller caller) {
        super(caller.principal());
        this.caller = caller;
    }

    /** Empty on a path that needs no credential. */
    public static Optional<Caller> of(HttpServletRequest request) {
        return Optional.ofNullable((Caller) request.getAttribute(Caller.class.getName()));
    }

    public static Caller caller(SecurityContext context) {
        return context.getPrincipalsByType(Authenticated.class).stream()
                .findFirst()
                .orElseThrow(
                        () -> Code.AUTH_MISSING.refusal("The application server did not authenticate this request."))
                .caller;
    }
}
