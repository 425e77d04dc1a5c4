package dev.heartwood.idempotency;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.heartwood.json.Identifier;
import dev.heartwood.json.Json;
import dev.heartwood.problem.Code;
import dev.heartwood.store.Citations;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.sql.Timestamp;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The receipts that one credential holds for some idempotency keys, locked until the transaction ends. */
public final class Receipts {
    private static final Duration KEPT = Duration.ofHours(24);
    /** A batch has up to a thousand keys, and PostgreSQL's lock table has room for about 64 a connection. */
    private static final int LOCKS_PER_CREDENTIAL = 32;

    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private final Tx tx;
    private final Identifier credential;
    private final Map<UUID, ReceiptRow> rows = new HashMap<>();

    private Receipts(Tx tx, Identifier credential) {
        this.tx = tx;
        this.credential = credential;
    }

    /**
     * A racing duplicate waits here for the first request's commit, and then finds its receipt. Call it once a
     * transaction, before the chain is locked: that fixed order of locks rules out deadlock.
     */
    public static Receipts lock(Tx tx, Identifier credential, List<IdempotencyKey> keys) {
        Receipts receipts = new Receipts(tx, credential);
        if (!keys.isEmpty()) {
            List<UUID> ids = keys.stream().map(receipts::id).toList();
            List<Integer> locks = ids.stream()
                    .map(id -> Math.floorMod(id.hashCode(), LOCKS_PER_CREDENTIAL))
                    .distinct()
                    .sorted()
                    .toList();
            tx.values(
                    Object.class,
                    Sql.of(
                            "select pg_advisory_xact_lock(?, n) from unnest(?::int[]) n",
                            credential.value().hashCode(),
                            locks));
            // Locking the rows keeps purge() from deleting an expired one that is about to be renewed.
            tx.rows(
                            ReceiptRow.class,
                            Sql.of(
                                    "select * from receipt where tenant_id = ? and ? for update",
                                    tx.tenant(),
                                    Sql.anyId("id", ids)))
                    .forEach(row -> receipts.rows.put(row.id(), row));
        }
        return receipts;
    }

    /** For a transaction that has only one key. */
    public static <T, R> Answer<T> once(
            Tx tx,
            Identifier credential,
            Optional<IdempotencyKey> key,
            Object request,
            Replay<T, R> replay,
            Supplier<T> act) {
        return lock(tx, credential, key.stream().toList()).once(key, request, replay, act);
    }

    /** Acts, unless this key has acted on the same request before. A refusal leaves the key unused. */
    public <T, R> Answer<T> once(Optional<IdempotencyKey> key, Object request, Replay<T, R> replay, Supplier<T> act) {
        if (key.isEmpty()) {
            return new Answer<>(act.get(), false);
        }
        UUID id = id(key.get());
        String operation = replay.operation() + ":";
        String digest = operation + tx.keys().digest(replay.operation(), Json.canonical(request));
        ReceiptRow earlier = rows.get(id);
        if (earlier != null && earlier.expiresAt.toInstant().isAfter(tx.now())) {
            if (!earlier.requestDigest.equals(digest) && !earlier.requestDigest.equals(operation)) {
                throw Code.DIGEST_MISMATCH.refusal(
                        "This idempotency key was used for a different request in the last 24 hours. Use a new key.");
            }
            R receipt = Json.read(tx.keys().open("receipt", id, earlier.sealed), replay.receiptType());
            return new Answer<>(replay.answer().apply(receipt), true);
        }
        T answer = act.get();
        ReceiptRow row = rows.computeIfAbsent(id, unused -> new ReceiptRow(tx, id));
        row.requestDigest = digest;
        String receipt = Json.text(replay.receipt().apply(answer));
        row.cites = ID.matcher(receipt).results().map(MatchResult::group).collect(joining(" "));
        row.sealed = tx.keys().seal("receipt", id, receipt.getBytes(UTF_8));
        row.expiresAt = Timestamp.from(tx.now().plus(KEPT));
        tx.insert(row);
        return new Answer<>(answer, false);
    }

    /** A request's digest could confirm a guess at its text. The receipt stays, so that a retry does not store the text again. */
    public static void forgetRequestsFor(Tx tx, Collection<? extends Identifier> erased) {
        tx.execute(Sql.of(
                "update receipt set request_digest = split_part(request_digest, ':', 1) || ':' where tenant_id = ? and ?",
                tx.tenant(),
                Citations.includeAny(erased)));
    }

    public static void purge(Tx tx) {
        tx.execute(Sql.of("""
                delete from receipt where (tenant_id, id) in (
                  select tenant_id, id from receipt where tenant_id = ? and expires_at <= ? for update skip locked)
                """, tx.tenant(), tx.now()));
    }

    private UUID id(IdempotencyKey key) {
        return tx.keys().digestAsId("idempotency " + credential.value(), key.value());
    }
}
