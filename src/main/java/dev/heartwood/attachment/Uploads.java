package dev.heartwood.attachment;

import dev.heartwood.access.Access;
import dev.heartwood.access.Bans;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Verb;
import dev.heartwood.capacity.Heap;
import dev.heartwood.idempotency.Answer;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.idempotency.Receipts;
import dev.heartwood.idempotency.Replay;
import dev.heartwood.problem.Code;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import dev.heartwood.seal.Secrets;
import dev.heartwood.store.Actor;
import dev.heartwood.store.Quota;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** An upload belongs to its principal, and nobody else can tell that it exists. */
@Singleton
public class Uploads {
    private static final int LAST_PART = 1000;

    private final Transactions transactions;

    @Inject
    Uploads(Transactions transactions) {
        this.transactions = transactions;
    }

    public Answer<Upload> open(Caller caller, NewUpload request, Optional<IdempotencyKey> key) {
        Access.require(caller, Verb.SUBMIT);
        return transactions.call(
                caller.tenant(),
                tx -> Receipts.once(
                        tx,
                        caller.keyId(),
                        key,
                        request,
                        new Replay<>(
                                "upload",
                                UploadId.class,
                                Upload::uploadId,
                                id -> own(tx, caller, id).view(tx)),
                        () -> {
                            Bans.requireNone(tx, caller);
                            AttachmentRow row = new AttachmentRow(tx, caller, request);
                            Quota.ATTACHMENT_BYTES.take(tx, request.sizeBytes());
                            tx.create(
                                    row,
                                    caller.actor(),
                                    "attachment.opened",
                                    Map.of("size_bytes", request.sizeBytes()));
                            return row.view(tx);
                        }));
    }

    public Upload status(Caller caller, UploadId id) {
        Access.require(caller, Verb.SUBMIT);
        return transactions.call(caller.tenant(), tx -> own(tx, caller, id).view(tx));
    }

    /** Parts may have any size and come in any order. Sending one again replaces it. */
    public Upload putPart(Caller caller, UploadId id, int part, InputStream bytes) throws IOException {
        Access.require(caller, Verb.SUBMIT);
        Require.between("n", part, 0, LAST_PART);
        Heap.reserveForText(Chunks.BYTES);
        byte[] chunk;
        int number = 0;
        do {
            chunk = bytes.readNBytes(Chunks.BYTES);
            store(caller, id, new Chunks.Position(part, number++), chunk);
        } while (chunk.length == Chunks.BYTES);
        return status(caller, id);
    }

    /** Joins the whole parts in the order of their numbers. Completing a complete upload changes nothing. */
    public Upload complete(Caller caller, UploadId id) {
        Access.require(caller, Verb.SUBMIT);
        return transactions.call(caller.tenant(), tx -> {
            AttachmentRow row = locked(tx, caller, id);
            if (!row.isComplete()) {
                verify(new Chunks(tx, row.id()), row.open(tx));
                row.complete();
                tx.record(caller.actor(), "attachment.completed", id, Map.of());
            }
            return row.view(tx);
        });
    }

    /** Deletes the uploads that no memory came to cite. */
    public static void purge(Tx tx) {
        delete(tx, Actor.SERVER, "attachment.expired", Sql.of("a.expires_at <= ?", tx.now()));
    }

    /** Deletes those that meet a condition on {@code attachment a}, and returns them. */
    public static List<UploadId> delete(Tx tx, Actor actor, String event, Sql condition) {
        if (!tx.exists(Sql.of("select from attachment a where tenant_id = ? and ?", tx.tenant(), condition))) {
            return List.of();
        }
        tx.chain().lock();
        List<UploadId> deleted = new ArrayList<>();
        for (Object[] row : tx.values(
                Object[].class,
                Sql.of(
                        "delete from attachment a where tenant_id = ? and ? returning id, size_bytes",
                        tx.tenant(),
                        condition))) {
            UploadId id = new UploadId((UUID) row[0]);
            Quota.ATTACHMENT_BYTES.release(tx, (Long) row[1]);
            tx.record(actor, event, id, Map.of());
            deleted.add(id);
        }
        return deleted;
    }

    private void store(Caller caller, UploadId id, Chunks.Position at, byte[] chunk) {
        transactions.run(caller.tenant(), tx -> {
            AttachmentRow row = locked(tx, caller, id);
            if (row.isComplete()) {
                throw Code.STATE_CONFLICT.refusal("The upload is complete, and its bytes cannot change. Open another.");
            }
            Chunks chunks = new Chunks(tx, row.id());
            chunks.dropFrom(at);
            if (chunks.size() + chunk.length > row.sizeBytes()) {
                throw Code.PAYLOAD_TOO_LARGE.refusal("The parts come to more than the upload's `size_bytes`, "
                        + row.sizeBytes() + ". Send an unwanted part again with no bytes, or open another upload.");
            }
            chunks.put(at, chunk, chunk.length < Chunks.BYTES);
        });
    }

    private static void verify(Chunks chunks, Attachment announced) {
        chunks.dropUnfinishedParts();
        if (chunks.size() != announced.sizeBytes()) {
            throw Code.UPLOAD_MISMATCH.refusal("Whole parts hold " + chunks.size() + " of " + announced.sizeBytes()
                    + " bytes. Send the rest; GET the upload to see which arrived.");
        }
        MessageDigest digest = Secrets.startSha256();
        chunks.positions().forEach(at -> digest.update(chunks.get(at).orElseThrow()));
        if (!HexFormat.of().formatHex(digest.digest()).equals(announced.digest().hex())) {
            throw Code.UPLOAD_MISMATCH.refusal(
                    "The bytes do not have the SHA-256 in `expected_digest`. Send the parts again, or open another upload.");
        }
    }

    /** Keeps a part from arriving while the digest is being checked. */
    private static AttachmentRow locked(Tx tx, Caller caller, UploadId id) {
        Bans.requireNone(tx, caller);
        return first(tx, Sql.of("? for no key update", select(tx, caller, id)));
    }

    private static AttachmentRow own(Tx tx, Caller caller, UploadId id) {
        return first(tx, select(tx, caller, id));
    }

    private static Sql select(Tx tx, Caller caller, UploadId id) {
        return Sql.of(
                "select * from attachment where tenant_id = ? and id = ? and owner = ? and coalesce(expires_at > ?, true)",
                tx.tenant(),
                id,
                caller.principal(),
                tx.now());
    }

    private static AttachmentRow first(Tx tx, Sql select) {
        return tx.rows(AttachmentRow.class, select).stream().findFirst().orElseThrow(() -> Refusal.notFound("upload"));
    }
}
