package dev.heartwood.security;

import dev.heartwood.problem.Code;
import dev.heartwood.sso.Session;
import dev.heartwood.sso.Sessions;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;

/** Reads a browser's session, and keeps other sites from acting with it. */
@Singleton
class Browsers {
    private final Sessions sessions;
    private final PublicUrl publicUrl;

    @Inject
    Browsers(Sessions sessions, PublicUrl publicUrl) {
        this.sessions = sessions;
        this.publicUrl = publicUrl;
    }

    Optional<Session> signedIn(HttpServletRequest request) {
        return BrowserCookie.SESSION
                .in(request, publicUrl.of(request))
                .map(token -> sessions.resolve(token)
                        .orElseThrow(() -> Code.AUTH_INVALID.refusal("This session has ended. Sign in again.")));
    }

    /** No form can send the header, and no other origin's script may without CORS, which Heartwood never allows. */
    void requireOwnPage(HttpServletRequest request) {
        if (Set.of("GET", "HEAD").contains(request.getMethod())) {
            return;
        }
        String own = publicUrl
                .of(request)
                .replaceFirst("^(https?://[^/]+).*", "$1")
                .replaceFirst("^(https:.*):443$|^(http:.*):80$", "$1$2");
        if (request.getHeader("X-Requested-With") == null
                || !Collections.list(request.getHeaders("Origin")).stream().allMatch(own::equals)) {
            throw Code.ORIGIN_REFUSED.refusal("Without a key or a token, a change must come from a page of " + own
                    + " and carry the header X-Requested-With.");
        }
    }
}
