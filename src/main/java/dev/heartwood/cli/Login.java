package dev.heartwood.cli;

import com.nimbusds.oauth2.sdk.token.Tokens;
import dev.heartwood.client.Api;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A person's tokens for one server. {@code renewAt} is in seconds of the epoch. */
record Login(
        String url,
        @Nullable String tenant,
        String issuer,
        String clientId,
        String accessToken,
        @Nullable String refreshToken,
        long renewAt) {
    static final String TENANT_HEADER = "X-OML-Tenant";

    private static final int EARLY_SECONDS = 30;

    Login {
        Objects.requireNonNull(url);
        Objects.requireNonNull(issuer);
        Objects.requireNonNull(clientId);
        Objects.requireNonNull(accessToken);
    }

    /** An issuer that sends no new refresh token means the old one to be used again. */
    Login with(Tokens tokens) {
        return new Login(
                url,
                tenant,
                issuer,
                clientId,
                tokens.getAccessToken().getValue(),
                tokens.getRefreshToken() == null
                        ? refreshToken
                        : tokens.getRefreshToken().getValue(),
                Instant.now().getEpochSecond() + tokens.getAccessToken().getLifetime() - EARLY_SECONDS);
    }

    boolean due() {
        return Instant.now().getEpochSecond() >= renewAt;
    }

    IdentityProvider provider() {
        return IdentityProvider.discover(issuer, clientId);
    }

    Api api(Supplier<String> token) {
        Api api = Api.at(url).as(token);
        return tenant == null ? api : api.with(TENANT_HEADER, tenant);
    }

    /** A record would print the tokens. */
    @Override
    public String toString() {
        return url;
    }
}
