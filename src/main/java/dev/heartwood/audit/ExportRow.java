package dev.heartwood.audit;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.json.Json;
import dev.heartwood.store.JournalledRow;
import dev.heartwood.store.Tx;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

@Entity
@Table(name = "export")
class ExportRow extends JournalledRow {
    static final Duration LIFE = Duration.ofDays(7);

    private String kind;
    private String state;
    private UUID scope;

    @Column(name = "head_seq")
    private long headSeq;

    private long memories;

    protected ExportRow() {}

    ExportRow(Tx tx, Export.ExportKind kind, WorkareaId scope) {
        super(tx, UUID.randomUUID());
        this.kind = Json.name(kind);
        this.state = Json.name(Export.ExportState.RUNNING);
        this.scope = scope.value();
    }

    void finish(long seq, long pinned) {
        state = Json.name(Export.ExportState.DONE);
        headSeq = seq;
        memories = pinned;
    }

    void fail() {
        state = Json.name(Export.ExportState.FAILED);
    }

    Export view() {
        Export.ExportState now = Json.constant(Export.ExportState.class, state);
        boolean done = now == Export.ExportState.DONE;
        return new Export(
                new ExportId(id()),
                Json.constant(Export.ExportKind.class, kind),
                now,
                new WorkareaId(scope),
                createdAt(),
                createdAt().plus(LIFE),
                Optional.of(headSeq).filter(seq -> done),
                Optional.of(memories).filter(count -> done));
    }
}
