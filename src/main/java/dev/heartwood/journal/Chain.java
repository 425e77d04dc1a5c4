package dev.heartwood.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.json.Json;
import dev.heartwood.seal.Secrets;
import jakarta.persistence.EntityManager;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One transaction's view of its tenant's chain. Events wait here until the commit, so the lock that orders them is held
 * for the inserts alone, unless the transaction asks for it sooner.
 */
public final class Chain {
    /** The hash that the first event follows. */
    public static final String BEFORE_FIRST = "0".repeat(64);

    /** A node that freezes or loses its network with the lock in hand would otherwise stop the tenant's writes on all. */
    private static final String LOCK = """
        select h.* from journal_head h, set_config('idle_in_transaction_session_timeout', '30s', true)
        where h.tenant_id = ? for update of h
        """;

    private final EntityManager entities;
    private final UUID tenant;
    private final Clock clock;
    private final List<Pending> pending = new ArrayList<>();
    private @Nullable HeadRow locked;

    private record Pending(Event event, String principal, LongConsumer placed) {}

    /** What is hashed, exactly as it is stored. */
    private record Entry(UUID tenantId, long seq, Instant at, Event event) {}

    /** The end of a chain. {@code hash} is hex. */
    public record Head(long seq, String hash) {}

    public Chain(EntityManager entities, UUID tenant, Clock clock) {
        this.entities = entities;
        this.tenant = tenant;
        this.clock = clock;
    }

    /** Starts the chain of a new tenant. */
    public void begin() {
        locked = new HeadRow(tenant);
        entities.persist(locked);
    }

    /** {@code placed} learns the event's number just before the commit. */
    public void append(Event event, String principal, LongConsumer placed) {
        pending.add(new Pending(event, principal, placed));
    }

    /**
     * Keeps the tenant's other writers out until the commit.
     *
     * @return the number that this transaction's first event will have
     */
    public long lock() {
        return lockedHead().seq + 1;
    }

    /** A running figure of the tenant's. It rides on the head's row, which each write locks and updates anyway. */
    public Optional<Long> tally(String name) {
        return Optional.ofNullable(tallies().get(name)).map(JsonNode::asLong);
    }

    public void setTally(String name, long value) {
        lockedHead().tallies = Json.text(tallies().put(name, value));
    }

    private ObjectNode tallies() {
        return Json.read(lockedHead().tallies, ObjectNode.class);
    }

    /** The last committed event. */
    public Head head() {
        Object[] row = (Object[]) entities.createNativeQuery("select seq, hash from journal_head where tenant_id = ?")
                .setParameter(1, tenant)
                .getSingleResult();
        return new Head(((Number) row[0]).longValue(), (String) row[1]);
    }

    /** Whether the chain passes through {@code earlier}. It does not after the database is restored to before it. */
    public boolean contains(Head earlier) {
        EntryRow row = entities.find(EntryRow.class, new EntryRow.Key(tenant, earlier.seq()));
        return row != null && row.hash.equals(earlier.hash());
    }

    /** Numbers and links the waiting events, and returns whether there were any. */
    public boolean write() {
        boolean any = !pending.isEmpty();
        for (Pending next : pending) {
            HeadRow head = lockedHead();
            head.seq++;
            Instant at = clock.instant();
            String entry = Json.text(new Entry(tenant, head.seq, at, next.event()));
            head.hash = link(head.hash, entry);
            entities.persist(new EntryRow(head, entry, next.event(), next.principal(), at));
            next.placed().accept(head.seq);
        }
        pending.clear();
        return any;
    }

    /** The hash of {@code entry}, which follows the one whose hash is {@code previous}. */
    public static String link(String previous, String entry) {
        return HexFormat.of().formatHex(Secrets.sha256(previous.getBytes(UTF_8), entry.getBytes(UTF_8)));
    }

    private HeadRow lockedHead() {
        if (locked == null) {
            locked = (HeadRow) entities.createNativeQuery(LOCK, HeadRow.class)
                    .setParameter(1, tenant)
                    .getSingleResult();
        }
        return locked;
    }
}
