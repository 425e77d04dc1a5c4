package dev.heartwood.attachment;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Verb;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.Attached;
import dev.heartwood.memory.Digest;
import dev.heartwood.memory.Visibility;
import dev.heartwood.problem.Refusal;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

@Singleton
public class Downloads {
    private final Transactions transactions;

    @Inject
    Downloads(Transactions transactions) {
        this.transactions = transactions;
    }

    public static List<Attachment> on(Tx tx, ArtifactId version) {
        return tx.snapshots(AttachmentRow.class, Sql.of("""
                select a.* from memory_attachment m, lateral (select * from attachment where tenant_id = m.tenant_id and id = m.attachment_id limit 1) a
                where m.tenant_id = ? and m.version_id = ? order by a.position
                """, tx.tenant(), version)).stream()
                .map(row -> row.open(tx))
                .toList();
    }

    /** Of a memory that the caller can read, or its own upload that nothing cites yet. */
    public Download byDigest(Caller caller, Digest digest) {
        return fetch(caller, digest, tx -> Attached.find(tx, caller, digest, Visibility.readable(caller)));
    }

    /** As far as {@code /v2} shows the memory, so a reviewer gets the files of what it is to judge. */
    public Download ofMemory(Caller caller, ArtifactId id, Digest digest) {
        return fetch(
                caller,
                digest,
                tx -> Attached.findOn(
                        tx,
                        Visibility.require(tx, caller, id, Visibility.inspectable(caller))
                                .artifactId(),
                        digest));
    }

    private Download fetch(Caller caller, Digest digest, Function<Tx, Optional<UUID>> find) {
        Access.require(caller, Verb.READ);
        return transactions.call(caller.tenant(), tx -> {
            AttachmentRow row = find.apply(tx)
                    .flatMap(id -> tx.find(AttachmentRow.class, new UploadId(id)))
                    .orElseThrow(() -> Refusal.notFound("attachment"));
            List<Chunks.Position> positions = new Chunks(tx, row.id()).positions();
            return new Download(digest.hex(), Optional.of(row.sizeBytes()), out -> {
                for (Chunks.Position at : positions) {
                    out.write(transactions
                            .call(caller.tenant(), later -> new Chunks(later, row.id()).get(at))
                            .orElseThrow(() -> Refusal.erased("attachment")));
                }
            });
        });
    }
}
