package dev.heartwood.host;

import dev.heartwood.access.Caller;
import dev.heartwood.access.Scope;
import dev.heartwood.problem.Code;
import dev.heartwood.security.PrincipalResolver;
import dev.heartwood.store.TenantId;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Alternative;
import jakarta.servlet.http.HttpServletRequest;
import java.util.EnumSet;
import java.util.UUID;

/** A host's resolver, which knows one badge. */
@Alternative
@Priority(1)
@ApplicationScoped
public class BadgeResolver implements PrincipalResolver {
    @Override
    public Caller resolve(HttpServletRequest request) {
        if (!"valid".equals(request.getHeader("X-Badge"))) {
            throw Code.AUTH_INVALID.refusal("Show your badge.");
        }
        return Caller.observer(new TenantId(new UUID(1, 1)), "badge holder", EnumSet.allOf(Scope.class));
    }
}
