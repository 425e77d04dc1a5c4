package dev.heartwood.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heartwood.access.Person;
import dev.heartwood.problem.Code;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import java.util.Base64;
import java.util.Optional;
import org.eclipse.microprofile.config.Config;

/**
 * Callers whom the application server vouches for. Payara knows its own before Heartwood is asked. WildFly runs none of
 * its mechanisms beside an application's, but checks a password against its realm on request.
 */
@Singleton
class ContainerRealm {
    private final boolean passwords;

    @Inject
    ContainerRealm(Config config) {
        passwords = config.getOptionalValue("heartwood.realm.passwords", Boolean.class)
                .orElse(false);
    }

    boolean takesPasswords() {
        return passwords;
    }

    Optional<Person> caller(HttpServletRequest request, Optional<String> authorization) {
        if (passwords && request.getUserPrincipal() == null) {
            authorization
                    .filter(header -> header.matches("(?i)Basic .*"))
                    .ifPresent(header ->
                            logIn(request, header.substring("Basic".length()).strip()));
        }
        Optional<Person> person = Optional.ofNullable(request.getUserPrincipal())
                .filter(principal -> !(principal instanceof Authenticated))
                .map(principal -> Person.ofContainer(principal.getName()));
        // WildFly opens a session at each login, and nothing would ever use it.
        if (passwords) {
            Optional.ofNullable(request.getSession(false)).ifPresent(HttpSession::invalidate);
        }
        return person;
    }

    private static void logIn(HttpServletRequest request, String encoded) {
        try {
            String[] pair = new String(Base64.getDecoder().decode(encoded), UTF_8).split(":", 2);
            // Many directories take an empty password for an anonymous bind, which succeeds.
            if (pair.length < 2 || pair[0].isEmpty() || pair[1].isEmpty()) {
                throw Code.AUTH_INVALID.refusal("Send both a user name and a password.");
            }
            request.login(pair[0], pair[1]);
        } catch (ServletException | IllegalArgumentException e) {
            throw Code.AUTH_INVALID.refusal("The application server did not accept that user name and password.");
        }
    }
}
