package dev.heartwood.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.audit.Verification.Fault;
import dev.heartwood.journal.Chain;
import dev.heartwood.json.Json;
import dev.heartwood.store.Paging;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Checks the stored chain one stretch at a time, newest first, so that no request's time or memory grows with the
 * journal. A stretch starts from the stored hash of the event before it, which the next stretch works out again.
 */
@Singleton
public class Verifier {
    private static final String LIST = "verification";
    private static final int EVENTS = 5000;
    /** A signature takes as long to check as a hundred events. */
    private static final int CHECKPOINTS = 200;

    private final Transactions transactions;

    @Inject
    Verifier(Transactions transactions) {
        this.transactions = transactions;
    }

    public Verification verify(Caller admin, Optional<String> cursor) {
        return transactions.call(admin.tenant(), tx -> {
            Access.requireRoot(tx, admin);
            // In this order, no commit in between can look like a checkpoint past the end.
            long signed = checkpointBefore(tx, Long.MAX_VALUE, 0);
            Chain.Head head = tx.chain().head();
            long through = new Paging(1, cursor).after(tx, LIST).orElse(head.seq());
            long after = Math.max(through - EVENTS, checkpointBefore(tx, through, CHECKPOINTS));
            List<Checkpoint> checkpoints = Checkpoints.between(tx, after, through);
            Optional<Fault> fault = Stream.concat(
                            Stream.of(walk(tx, after, through), ends(tx, head, signed)),
                            checkpoints.stream().map(checkpoint -> check(tx, checkpoint)))
                    .flatMap(Optional::stream)
                    .min(Comparator.comparingLong(Fault::seq));
            return new Verification(
                    after + 1,
                    through,
                    checkpoints.size(),
                    checkpoints.stream().map(Checkpoint::seq).max(Long::compare),
                    fault,
                    after > 0 && fault.isEmpty() ? Optional.of(Paging.cursorAt(tx, LIST, after)) : Optional.empty());
        });
    }

    /** The checkpoint that is {@code skipped} before the last one up to {@code seq}, or 0. */
    private static long checkpointBefore(Tx tx, long seq, int skipped) {
        Sql select = Sql.of(
                "select seq from journal_checkpoint where tenant_id = ? and seq <= ? order by seq desc offset ? limit 1",
                tx.tenant(),
                seq,
                skipped);
        return tx.values(Long.class, select).stream().findFirst().orElse(0L);
    }

    private static Optional<Fault> walk(Tx tx, long after, long through) {
        List<Object[]> rows = tx.values(
                Object[].class,
                Sql.of(
                        "select seq, hash, entry, type, subject, actor from journal_entry where tenant_id = ? and seq between ? and ? order by seq",
                        tx.tenant(),
                        after,
                        through));
        String hash = Chain.BEFORE_FIRST;
        long seq = Math.max(1, after);
        for (Object[] row : rows) {
            if ((Long) row[0] != seq) {
                break;
            }
            if (seq > after && !Chain.link(hash, (String) row[2]).equals(row[1])) {
                return fault(seq, "The event does not match its hash, or the hash before it was changed.");
            }
            if (seq > after && !repeatsItsEntry(tx, row)) {
                return fault(seq, "The event is listed with a type, subject or actor other than the hashed one.");
            }
            hash = (String) row[1];
            seq++;
        }
        return seq > through ? Optional.empty() : fault(seq, "The event is missing.");
    }

    /** Lists show these columns, and no hash covers them. */
    private static boolean repeatsItsEntry(Tx tx, Object[] row) {
        JsonNode event = Json.read((String) row[2], JsonNode.class).path("event");
        return event.path("type").asText().equals(row[3])
                && event.path("subject").asText().equals(row[4].toString())
                && event.path("actor").asText().equals(tx.keys().digest("principal", (String) row[5]));
    }

    private static Optional<Fault> ends(Tx tx, Chain.Head head, long signed) {
        if (signed > head.seq()) {
            return fault(head.seq() + 1, "The chain ends before event " + signed + ", which was signed.");
        }
        return tx.chain().contains(head) ? Optional.empty() : fault(head.seq(), "The chain's head is not this event.");
    }

    private static Optional<Fault> check(Tx tx, Checkpoint checkpoint) {
        if (!Checkpoints.isSigned(tx, checkpoint)) {
            return fault(checkpoint.seq(), "The checkpoint's signature is not the tenant's.");
        }
        return tx.chain().contains(new Chain.Head(checkpoint.seq(), checkpoint.hash()))
                ? Optional.empty()
                : fault(checkpoint.seq(), "The chain up to this event is not the one that was signed.");
    }

    private static Optional<Fault> fault(long seq, String detail) {
        return Optional.of(new Fault(seq, detail));
    }
}
