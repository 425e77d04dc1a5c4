package dev.heartwood.security;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** A cookie that scripts cannot read and that other sites' forms do not carry. Behind TLS it travels only over TLS. */
enum BrowserCookie {
    SESSION("heartwood-session"),
    SIGN_IN("heartwood-sign-in");

    private final String baseName;

    BrowserCookie(String baseName) {
        this.baseName = baseName;
    }

    Optional<String> in(HttpServletRequest request, String publicUrl) {
        return Stream.ofNullable(request.getCookies())
                .flatMap(Stream::of)
                .filter(cookie -> cookie.getName().equals(nameAt(publicUrl)))
                .map(Cookie::getValue)
                .findFirst();
    }

    /** Lax, because the way back from the issuer is a navigation from another site. */
    String set(String value, Duration life, String publicUrl) {
        return nameAt(publicUrl) + "=" + value + "; Path=" + path(publicUrl) + "; Max-Age=" + life.toSeconds()
                + "; HttpOnly; SameSite=Lax" + (publicUrl.startsWith("https:") ? "; Secure" : "");
    }

    String cleared(String publicUrl) {
        return set("", Duration.ZERO, publicUrl);
    }

    /** Browsers let no neighbouring host set a __Host- cookie, but allow that prefix only at the root. */
    private String nameAt(String publicUrl) {
        if (!publicUrl.startsWith("https:")) {
            return baseName;
        }
        return (path(publicUrl).equals("/") ? "__Host-" : "__Secure-") + baseName;
    }

    private static String path(String publicUrl) {
        return publicUrl.replaceFirst("^https?://[^/]+/?", "/");
    }
}
