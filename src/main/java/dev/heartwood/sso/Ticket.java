package dev.heartwood.sso;

import dev.heartwood.json.Json;
import dev.heartwood.seal.Secrets;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;

/** A random token that stands for a {@link Session}. Only its digest is stored, keyed by its kind, so neither kind passes for the other. */
enum Ticket {
    COOKIE("session"),
    LINK("sign-in link");

    private final String purpose;

    Ticket(String purpose) {
        this.purpose = purpose;
    }

    UUID id(Tx tx, String token) {
        return tx.keys().digestAsId(purpose, token);
    }

    /** Returns the token. */
    String issue(Tx tx, Session session, Instant until) {
        String token = HexFormat.of().formatHex(Secrets.random(32));
        UUID id = id(tx, token);
        tx.chain().lock();
        tx.execute(Sql.of("delete from browser_session where tenant_id = ? and expires_at < ?", tx.tenant(), tx.now()));
        tx.execute(Sql.of(
                "insert into browser_session (tenant_id, id, issuer_id, claims, expires_at) values (?, ?, ?, ?, ?)",
                tx.tenant(),
                id,
                session.person()
                        .map(person -> Sql.of("?", IssuerId.of(person.issuer())))
                        .orElse(Sql.of("null")),
                tx.keys().seal(purpose, id, Json.bytes(session)),
                until));
        return token;
    }

    Optional<Session> find(Tx tx, String token) {
        UUID id = id(tx, token);
        return tx
                .values(
                        byte[].class,
                        Sql.of(
                                "select claims from browser_session where tenant_id = ? and id = ? and expires_at > ?",
                                tx.tenant(),
                                id,
                                tx.now()))
                .stream()
                .findFirst()
                .map(envelope -> Json.read(tx.keys().open(purpose, id, envelope), Session.class));
    }

    /** Ends the ticket. Of several that race, one gets its session. */
    Optional<Session> take(Tx tx, String token) {
        return find(tx, token).filter(found -> {
            tx.chain().lock();
            return tx.execute(Sql.of(
                            "delete from browser_session where tenant_id = ? and id = ?", tx.tenant(), id(tx, token)))
                    > 0;
        });
    }
}
