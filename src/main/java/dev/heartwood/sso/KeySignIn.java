package dev.heartwood.sso;

import dev.heartwood.access.Caller;
import dev.heartwood.access.KeyProof;
import dev.heartwood.access.RateLimits;
import dev.heartwood.access.Role;
import dev.heartwood.access.Tokens;
import dev.heartwood.problem.Code;
import dev.heartwood.problem.Refusal;
import dev.heartwood.store.Actor;
import dev.heartwood.store.TenantId;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** Signs a browser in with a person's key, or with a link that the key's holder made. */
@Singleton
public class KeySignIn {
    private static final Duration LINK_LIFE = Duration.ofMinutes(10);

    private final Transactions transactions;
    private final Tokens tokens;
    private final RateLimits rates;
    private final Sessions sessions;

    /** {@code token} is a cookie's value or a link's. */
    public record Issued(String token, String principal, Instant expiresAt) {}

    @Inject
    KeySignIn(Transactions transactions, Tokens tokens, RateLimits rates, Sessions sessions) {
        this.transactions = transactions;
        this.tokens = tokens;
        this.rates = rates;
        this.sessions = sessions;
    }

    public Issued withKey(String key) {
        KeyProof proof = KeyProof.of(key);
        Caller holder = admit(proof);
        return transactions.call(TenantId.SYSTEM, tx -> open(tx, proof, holder));
    }

    public Issued makeLink(String key) {
        KeyProof proof = KeyProof.of(key);
        Caller holder = admit(proof);
        return transactions.call(
                TenantId.SYSTEM, tx -> issue(tx, Ticket.LINK, LINK_LIFE, "session.link_made", proof, holder));
    }

    public Issued withLink(String token) {
        KeyProof proof = transactions
                .call(TenantId.SYSTEM, tx -> Ticket.LINK.find(tx, token))
                .flatMap(Session::key)
                .orElseThrow(KeySignIn::spent);
        Caller holder = admit(proof);
        return transactions.call(TenantId.SYSTEM, tx -> {
            if (Ticket.LINK.take(tx, token).isEmpty()) {
                throw spent();
            }
            tx.record(Actor.SERVER, "session.link_used", () -> Ticket.LINK.id(tx, token), Map.of());
            return open(tx, proof, holder);
        });
    }

    /** What a person did in an agent's name would be the agent's work, which that person could then approve. */
    private Caller admit(KeyProof proof) {
        Caller holder = tokens.require(proof);
        rates.count(holder.tenant(), holder.keyId(), holder.requestsPerMinute());
        if (!holder.isHuman() || holder.roles().contains(Role.OPERATOR)) {
            throw Code.VERB_CEILING.refusal(
                    "Only a person's key signs in, not an agent's, a service's or the operator's. Use a key that is held by a human.");
        }
        return holder;
    }

    private Issued open(Tx tx, KeyProof proof, Caller holder) {
        return issue(tx, Ticket.COOKIE, sessions.lifetime(), "session.opened", proof, holder);
    }

    private static Issued issue(Tx tx, Ticket kind, Duration life, String event, KeyProof proof, Caller holder) {
        Instant until = tx.now().plus(life);
        String token = kind.issue(tx, Session.of(proof), until);
        tx.record(
                Actor.SERVER,
                event,
                () -> kind.id(tx, token),
                Map.of("tenant_id", holder.tenant(), "key_id", holder.keyId()));
        return new Issued(token, holder.principal(), until);
    }

    private static Refusal spent() {
        return Code.AUTH_INVALID.refusal(
                "This sign-in link has been used, or has expired. `heartwood console --as owner` prints a new one.");
    }
}
