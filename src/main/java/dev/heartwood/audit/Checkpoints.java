package dev.heartwood.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Verb;
import dev.heartwood.journal.Chain;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Base64;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Singleton
public class Checkpoints {
    private final Transactions transactions;

    public record SigningKey(
            @Schema(description = "Ed25519, in PEM.") String publicKey) {}

    @Inject
    Checkpoints(Transactions transactions) {
        this.transactions = transactions;
    }

    public SigningKey signingKey(Caller caller) {
        Access.require(caller, Verb.READ);
        return transactions.call(
                caller.tenant(),
                tx -> new SigningKey("-----BEGIN PUBLIC KEY-----\n"
                        + Base64.getEncoder().encodeToString(tx.keys().verifyingKey())
                        + "\n-----END PUBLIC KEY-----\n"));
    }

    public Checkpoint latest(Caller admin) {
        return transactions.call(admin.tenant(), tx -> {
            Access.requireRoot(tx, admin);
            return signHead(tx);
        });
    }

    /** Stores nothing new if the head is signed already, by this node or another. */
    public static Checkpoint signHead(Tx tx) {
        Chain.Head head = tx.chain().head();
        return between(tx, head.seq() - 1, head.seq()).stream().findFirst().orElseGet(() -> {
            byte[] signature = tx.keys().sign(statement(tx, head.seq(), head.hash()));
            tx.execute(Sql.of(
                    "insert into journal_checkpoint (tenant_id, seq, hash, signature) values (?, ?, ?, ?) on conflict do nothing",
                    tx.tenant(),
                    head.seq(),
                    head.hash(),
                    signature));
            return new Checkpoint(
                    tx.tenant(), head.seq(), head.hash(), Base64.getEncoder().encodeToString(signature));
        });
    }

    static boolean isSigned(Tx tx, Checkpoint checkpoint) {
        return tx.keys()
                .signed(
                        statement(tx, checkpoint.seq(), checkpoint.hash()),
                        Base64.getDecoder().decode(checkpoint.signature()));
    }

    private static byte[] statement(Tx tx, long seq, String hash) {
        return ("heartwood checkpoint 1 " + tx.tenant().value() + " " + seq + " " + hash).getBytes(UTF_8);
    }

    static List<Checkpoint> between(Tx tx, long after, long through) {
        return tx
                .values(
                        Object[].class,
                        Sql.of(
                                "select seq, hash, signature from journal_checkpoint where tenant_id = ? and seq > ? and seq <= ?",
                                tx.tenant(),
                                after,
                                through))
                .stream()
                .map(row -> new Checkpoint(
                        tx.tenant(),
                        (Long) row[0],
                        (String) row[1],
                        Base64.getEncoder().encodeToString((byte[]) row[2])))
                .toList();
    }
}
