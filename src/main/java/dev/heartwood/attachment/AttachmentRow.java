package dev.heartwood.attachment;

import dev.heartwood.access.Caller;
import dev.heartwood.json.Json;
import dev.heartwood.store.JournalledRow;
import dev.heartwood.store.Tx;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.sql.Timestamp;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "attachment")
class AttachmentRow extends JournalledRow {
    private static final String PURPOSE = "attachment";
    private static final Duration UNCITED_LIFE = Duration.ofHours(24);

    @Column(name = "owner")
    private String owner;

    @Column(name = "digest")
    private String digest;

    @Column(name = "size_bytes")
    private long sizeBytes;

    private byte[] details;
    private boolean complete;

    @Column(name = "expires_at")
    private @Nullable Timestamp expiresAt;

    protected AttachmentRow() {}

    AttachmentRow(Tx tx, Caller owner, NewUpload upload) {
        super(tx, UUID.randomUUID());
        this.owner = owner.principal();
        this.digest = upload.expectedDigest().keyed(tx);
        this.sizeBytes = upload.sizeBytes();
        this.details = tx.keys()
                .seal(
                        PURPOSE,
                        id(),
                        Json.bytes(new Attachment(upload.expectedDigest(), upload.mediaType(), sizeBytes)));
        this.expiresAt = Timestamp.from(tx.now().plus(UNCITED_LIFE));
    }

    long sizeBytes() {
        return sizeBytes;
    }

    boolean isComplete() {
        return complete;
    }

    void complete() {
        complete = true;
    }

    Attachment open(Tx tx) {
        return Json.read(tx.keys().open(PURPOSE, id(), details), Attachment.class);
    }

    Upload view(Tx tx) {
        Attachment file = open(tx);
        return new Upload(
                new UploadId(id()),
                complete ? Upload.UploadState.COMPLETE : Upload.UploadState.OPEN,
                file.digest(),
                file.mediaType(),
                sizeBytes,
                new Chunks(tx, id()).parts(),
                Optional.ofNullable(expiresAt).map(Timestamp::toInstant));
    }
}
