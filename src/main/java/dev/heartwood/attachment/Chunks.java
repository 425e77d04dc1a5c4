package dev.heartwood.attachment;

import dev.heartwood.problem.Require;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** One upload's bytes. Each chunk is sealed for its place, so none can be moved or swapped. */
record Chunks(Tx tx, UUID upload) {
    static final int BYTES = 512 * Require.KIB;

    record Position(int part, int number) {}

    void put(Position at, byte[] bytes, boolean endsPart) {
        tx.execute(Sql.of(
                "insert into attachment_chunk (tenant_id, id, part, number, size_bytes, ends_part, bytes) values (?, ?, ?, ?, ?, ?, ?)",
                tx.tenant(),
                upload,
                at.part(),
                at.number(),
                bytes.length,
                endsPart,
                tx.keys().seal(purpose(at), upload, bytes)));
    }

    /** Empty if the upload was erased meanwhile. */
    Optional<byte[]> get(Position at) {
        return tx
                .values(
                        byte[].class,
                        Sql.of(
                                "select bytes from attachment_chunk where ? and part = ? and number = ?",
                                mine(),
                                at.part(),
                                at.number()))
                .stream()
                .findFirst()
                .map(envelope -> tx.keys().open(purpose(at), upload, envelope));
    }

    List<Position> positions() {
        return tx
                .values(
                        Object[].class,
                        Sql.of("select part, number from attachment_chunk where ? order by part, number", mine()))
                .stream()
                .map(row -> new Position((Integer) row[0], (Integer) row[1]))
                .toList();
    }

    List<Upload.ReceivedPart> parts() {
        return tx
                .values(
                        Object[].class,
                        Sql.of(
                                "select part, sum(size_bytes) from attachment_chunk where ? group by part having bool_or(ends_part) order by part",
                                mine()))
                .stream()
                .map(row -> new Upload.ReceivedPart((Integer) row[0], (Long) row[1]))
                .toList();
    }

    long size() {
        return tx.values(
                        Long.class, Sql.of("select coalesce(sum(size_bytes), 0) from attachment_chunk where ?", mine()))
                .get(0);
    }

    /** Drops this chunk and the rest of its part, which an earlier attempt may have left. */
    void dropFrom(Position at) {
        tx.execute(Sql.of(
                "delete from attachment_chunk where ? and part = ? and number >= ?", mine(), at.part(), at.number()));
    }

    void dropUnfinishedParts() {
        tx.execute(Sql.of(
                "delete from attachment_chunk where ? and part <> all(?::int[])",
                mine(),
                parts().stream().map(Upload.ReceivedPart::number).toList()));
    }

    private Sql mine() {
        return Sql.of("tenant_id = ? and id = ?", tx.tenant(), upload);
    }

    private static String purpose(Position at) {
        return "chunk " + at.part() + " " + at.number();
    }
}
