package dev.heartwood.tenant;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heartwood.access.Key;
import dev.heartwood.access.KeyRequest;
import dev.heartwood.access.Role;
import dev.heartwood.access.Tokens;
import dev.heartwood.problem.Code;
import dev.heartwood.seal.Secrets;
import dev.heartwood.store.Actor;
import dev.heartwood.store.Sql;
import dev.heartwood.store.TenantId;
import dev.heartwood.store.Transactions;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.config.Config;

/** Trades the configured enrollment token for the operator's key, once in a database's life. */
@Singleton
public class Bootstrap {
    private final Transactions transactions;
    private final Optional<byte[]> expected;

    @Inject
    Bootstrap(Transactions transactions, Config config) {
        this.transactions = transactions;
        this.expected = config.getOptionalValue("heartwood.enrollment.token", String.class)
                .map(Bootstrap::hash);
    }

    public Key claim(Enrollment enrollment) {
        byte[] token = expected.orElseThrow(() -> Code.BOOTSTRAP_REFUSED.refusal(
                "No enrollment token is configured. Set HEARTWOOD_ENROLLMENT_TOKEN and restart."));
        if (!MessageDigest.isEqual(token, hash(enrollment.enrollmentToken()))) {
            throw Code.AUTH_INVALID.refusal("That is not the configured enrollment token.");
        }
        return transactions.call(TenantId.SYSTEM, tx -> {
            tx.chain().lock();
            if (tx.exists(Sql.of("select from api_key where tenant_id = ?", tx.tenant()))) {
                throw Code.BOOTSTRAP_REFUSED.refusal(
                        "The enrollment token has been used. Use the operator key that it gave.");
            }
            return Tokens.mint(
                    tx, new Actor("bootstrap", Optional.empty()), KeyRequest.founding(Role.OPERATOR), List.of());
        });
    }

    private static byte[] hash(String token) {
        return Secrets.sha256(token.getBytes(UTF_8));
    }
}
