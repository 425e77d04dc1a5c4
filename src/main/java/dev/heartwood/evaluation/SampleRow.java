package dev.heartwood.evaluation;

import dev.heartwood.access.Caller;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.capacity.Heap;
import dev.heartwood.json.Json;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.seal.Sealer;
import dev.heartwood.store.Citations;
import dev.heartwood.store.JournalledRow;
import dev.heartwood.store.Tx;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "sample")
class SampleRow extends JournalledRow {
    private static final String PURPOSE = "sample";

    @Column(name = "workarea_id")
    private UUID workareaId;

    @Column(name = "name_digest")
    private String nameDigest;

    @Column(name = "author")
    private String author;

    @Column(name = "draft_id")
    private @Nullable String draftId;

    @Column(name = "is_check")
    private boolean isCheck;

    private byte[] content;

    @Column(name = "cites")
    private String cites;

    protected SampleRow() {}

    SampleRow(Tx tx, Caller author, WorkareaId workarea, Optional<UUID> draft, SampleContent content) {
        super(tx, UUID.randomUUID());
        this.workareaId = workarea.value();
        this.nameDigest = nameDigest(tx, content.sampleId());
        this.author = author.principal();
        this.draftId = draft.map(UUID::toString).orElse(null);
        this.isCheck = content.expectations().findAny().isPresent();
        this.content = tx.keys().seal(PURPOSE, id(), Json.bytes(content));
        this.cites = Citations.column(Stream.concat(
                Stream.of(workarea.value()), content.named().stream().map(ArtifactId::value)));
    }

    static String nameDigest(Tx tx, String name) {
        return tx.keys().digest(PURPOSE, name);
    }

    SampleId sampleId() {
        return new SampleId(id());
    }

    WorkareaId workarea() {
        return new WorkareaId(workareaId);
    }

    String fingerprint() {
        return Sealer.fingerprint(content);
    }

    SampleContent open(Tx tx) {
        return Json.read(tx.keys().open(PURPOSE, id(), content), SampleContent.class);
    }

    static List<Sample> views(Tx tx, Caller caller, List<SampleRow> rows) {
        Heap.reserveForText(rows.stream().mapToLong(row -> row.content.length).sum());
        List<SampleContent> opened = rows.stream().map(row -> row.open(tx)).toList();
        Function<List<Expectation>, List<Expected>> viewer =
                Expected.viewer(tx, caller, opened.stream().flatMap(SampleContent::expectations));
        return IntStream.range(0, rows.size())
                .mapToObj(i -> rows.get(i).view(opened.get(i), viewer))
                .toList();
    }

    private Sample view(SampleContent content, Function<List<Expectation>, List<Expected>> viewer) {
        return new Sample(
                sampleId(),
                content.sampleId(),
                workarea(),
                content.prompt(),
                content.rubric(),
                content.provenance(),
                content.k(),
                viewer.apply(content.mustReturn()),
                viewer.apply(content.mustNotReturn()),
                author,
                createdAt(),
                content.reportId());
    }
}
