package dev.heartwood.security;

import dev.heartwood.access.Caller;
import dev.heartwood.access.HeldBy;
import dev.heartwood.access.KeyProof;
import dev.heartwood.access.Person;
import dev.heartwood.access.Tokens;
import dev.heartwood.problem.Code;
import dev.heartwood.sso.AccessTokens;
import dev.heartwood.sso.Entrance;
import dev.heartwood.sso.Session;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes the first credential that a request has: a bearer key or token, local mode's key, a session, the application
 * server's own caller. One that fails is never passed over for the next.
 */
@Singleton
class CredentialResolver implements PrincipalResolver {
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+) *");

    private final Tokens keys;
    private final AccessTokens tokens;
    private final Entrance entrance;
    private final Browsers browsers;
    private final ContainerRealm realm;
    private final McpGuard mcp;
    private final PublicUrl publicUrl;

    @Inject
    CredentialResolver(
            Tokens keys,
            AccessTokens tokens,
            Entrance entrance,
            Browsers browsers,
            ContainerRealm realm,
            McpGuard mcp,
            PublicUrl publicUrl) {
        this.keys = keys;
        this.tokens = tokens;
        this.entrance = entrance;
        this.browsers = browsers;
        this.realm = realm;
        this.mcp = mcp;
        this.publicUrl = publicUrl;
    }

    @Override
    public Caller resolve(HttpServletRequest request) {
        Optional<String> header =
                Optional.ofNullable(request.getHeader("Authorization")).filter(value -> !value.isBlank());
        return header.map(BEARER::matcher)
                .filter(Matcher::matches)
                .map(bearer -> bearer(request, bearer.group(1)))
                .or(() -> header.isEmpty() ? mcp.localKey(request).map(this::key) : Optional.empty())
                .orElseGet(() -> ambient(request, header));
    }

    private Caller bearer(HttpServletRequest request, String token) {
        if (!token.contains(".")) {
            return key(token);
        }
        AccessTokens.Bearer verified = tokens.verify(token, ring(request), publicUrl.of(request));
        return admit(request, verified.person(), verified.heldBy());
    }

    private Caller key(String token) {
        return keys.require(KeyProof.of(token));
    }

    /** What a browser sends without being asked to. */
    private Caller ambient(HttpServletRequest request, Optional<String> header) {
        boolean tool = McpGuard.isMcp(request);
        Optional<Session> cookie = tool || header.isPresent() ? Optional.empty() : browsers.signedIn(request);
        Session session = cookie.or(() ->
                        header.filter(value -> value.matches("(?i)Bearer.*")).isPresent()
                                ? Optional.empty()
                                : realm.caller(request, header).map(Session::of))
                .orElseThrow(() -> header.isEmpty()
                        ? Code.AUTH_MISSING.refusal("Send a key in the header `Authorization: Bearer <key>`.")
                        : Code.AUTH_INVALID.refusal(
                                "The Authorization header must be `Bearer <key>`. Check that the key is not empty."));
        browsers.requireOwnPage(request);
        return session.key()
                .map(keys::require)
                .orElseGet(() -> admit(request, session.person().orElseThrow(), tool ? HeldBy.AGENT : HeldBy.HUMAN));
    }

    private Caller admit(HttpServletRequest request, Person person, HeldBy heldBy) {
        return entrance.admit(person, heldBy, Optional.ofNullable(request.getHeader(Entrance.TENANT_HEADER)));
    }

    private static AccessTokens.Ring ring(HttpServletRequest request) {
        if (McpGuard.isMcp(request)) {
            return AccessTokens.Ring.MCP;
        }
        return Authentication.path(request).startsWith("/v1/") ? AccessTokens.Ring.PROVIDER : AccessTokens.Ring.LAB;
    }
}
