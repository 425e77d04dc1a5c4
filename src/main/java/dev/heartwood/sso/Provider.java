package dev.heartwood.sso;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSKeySelector;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jwt.JWT;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import com.nimbusds.jwt.proc.JWTClaimsSetVerifier;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import dev.heartwood.problem.Code;
import dev.heartwood.problem.Refusal;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.Objects;
import java.util.Set;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** An issuer as this node has discovered it: its endpoints, and its signing keys. */
record Provider(OIDCProviderMetadata metadata, JWSKeySelector<SecurityContext> keys) {
    static final int CLOCK_SKEW_SECONDS = 5;

    private static final int TIMEOUT_MILLIS = 5000;
    private static final int KEY_SET_BYTES = 1 << 20;
    private static final Logger LOG = Logger.getLogger(Provider.class.getName());

    /** Keys are fetched again every five minutes, and when a token names a new one: at most twice in 30 seconds. */
    static Provider discover(String issuer) throws IOException, GeneralException {
        OIDCProviderMetadata metadata = OIDCProviderMetadata.resolve(new Issuer(issuer), Provider::confine);
        boolean protectedAlike = Stream.of(
                        metadata.getJWKSetURI(), metadata.getTokenEndpointURI(), metadata.getAuthorizationEndpointURI())
                .map(endpoint -> Objects.toString(endpoint, ""))
                .allMatch(url -> isProtected(url) && (url.startsWith("https:") || issuer.startsWith("http:")));
        if (!protectedAlike) {
            throw new GeneralException("An endpoint is missing, or lacks https");
        }
        DefaultResourceRetriever retriever =
                new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, KEY_SET_BYTES) {
                    @Override
                    protected HttpURLConnection openHTTPConnection(URL url) throws IOException {
                        HttpURLConnection connection = super.openHTTPConnection(url);
                        connection.setInstanceFollowRedirects(false);
                        return connection;
                    }
                };
        return new Provider(
                metadata,
                new JWSVerificationKeySelector<>(
                        Set.copyOf(Stream.concat(JWSAlgorithm.Family.RSA.stream(), JWSAlgorithm.Family.EC.stream())
                                .toList()),
                        // Refreshing ahead would start a thread.
                        JWKSourceBuilder.create(metadata.getJWKSetURI().toURL(), retriever)
                                .refreshAheadCache(false)
                                .build()));
    }

    static boolean isProtected(String url) {
        try {
            URI uri = new URI(url);
            return uri.getHost() != null
                    && uri.getRawUserInfo() == null
                    && uri.getPort() <= 65_535
                    && ("https".equals(uri.getScheme())
                            || ("http".equals(uri.getScheme())
                                    && Set.of("127.0.0.1", "localhost", "[::1]").contains(uri.getHost())));
        } catch (URISyntaxException e) {
            return false;
        }
    }

    /** A redirect could lead to a host that the operator never named. */
    static void confine(HTTPRequest request) {
        request.setConnectTimeout(TIMEOUT_MILLIS);
        request.setReadTimeout(TIMEOUT_MILLIS);
        request.setFollowRedirects(false);
    }

    static Refusal unavailable() {
        return Code.UNAVAILABLE.refusal("The identity provider cannot be reached. Try again shortly.");
    }

    JWTClaimsSet verify(JWT token, JWTClaimsSetVerifier<SecurityContext> claims) {
        DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
        processor.setJWSTypeVerifier(new DefaultJOSEObjectTypeVerifier<>(
                JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), new JOSEObjectType("application/at+jwt"), null));
        processor.setJWSKeySelector(keys);
        processor.setJWTClaimsSetVerifier(claims);
        try {
            return processor.process(token, null);
        } catch (BadJWTException e) {
            throw Code.AUTH_INVALID.refusal("The token was refused (" + e.getMessage() + "). Sign in again.");
        } catch (BadJOSEException | JOSEException e) {
            if (e instanceof KeySourceException && !(e instanceof RateLimitReachedException)) {
                LOG.warning("The keys of " + metadata.getIssuer() + " could not be fetched: " + e.getMessage());
                throw unavailable();
            }
            throw Code.AUTH_INVALID.refusal("The token is not signed with a key of its issuer's. Sign in again.");
        }
    }
}
