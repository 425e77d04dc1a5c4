package dev.heartwood.memory;

import dev.heartwood.access.Caller;
import dev.heartwood.problem.Refusal;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Which uploads go with which versions. Once a version cites an upload, it is visible only as such a version is. */
public final class Attached {
    private Attached() {}

    /** A completed upload of these bytes: the caller's own that nothing cites yet, or one on a version that meets the condition. */
    public static Optional<UUID> find(Tx tx, Caller caller, Digest digest, Sql versions) {
        return first(
                tx,
                digest,
                caller.principal(),
                Sql.of("((a.expires_at > ? and a.owner = ?) or ?)", tx.now(), caller.principal(), onVersion(versions)));
    }

    public static Optional<UUID> findOn(Tx tx, ArtifactId version, Digest digest) {
        return first(tx, digest, "", onVersion(Sql.of("v.id = ?", version)));
    }

    /** The versions that cite an upload which one of these cites. */
    public static List<ArtifactId> sharingFilesWith(Tx tx, Collection<ArtifactId> versions) {
        return tx.values(UUID.class, Sql.of("""
                select distinct o.version_id
                from (select distinct attachment_id from memory_attachment where tenant_id = ? and ?) m,
                  lateral (select version_id from memory_attachment where tenant_id = ? and attachment_id = m.attachment_id offset 0) o
                """, tx.tenant(), Sql.anyId("version_id", versions), tx.tenant())).stream()
                .map(ArtifactId::new)
                .toList();
    }

    /** Under the chain's lock, so that neither expiry nor erasure takes an upload away meanwhile. */
    static void link(Tx tx, ArtifactId version, Set<UUID> uploads) {
        if (uploads.isEmpty()) {
            return;
        }
        if (tx.execute(Sql.of(
                        "update attachment set expires_at = null where tenant_id = ? and ?",
                        tx.tenant(),
                        Sql.anyId("id", uploads)))
                < uploads.size()) {
            throw missing();
        }
        tx.execute(Sql.of(
                "insert into memory_attachment (tenant_id, version_id, attachment_id) select ?, ?, unnest(?::uuid[])",
                tx.tenant(),
                version,
                uploads));
    }

    static Refusal missing() {
        return Refusal.notFound("completed upload in `attachments`");
    }

    private static Sql onVersion(Sql condition) {
        return Sql.of(
                "exists (select from memory_attachment m where m.tenant_id = a.tenant_id and m.attachment_id = a.id and exists (?) offset 0)",
                Versions.at("m.tenant_id", "m.version_id", condition));
    }

    private static Optional<UUID> first(Tx tx, Digest digest, String preferredOwner, Sql condition) {
        return tx
                .values(
                        UUID.class,
                        Sql.of(
                                "select id from attachment a where tenant_id = ? and digest = ? and complete and ? order by owner = ? desc, position desc limit 1",
                                tx.tenant(),
                                digest.keyed(tx),
                                condition,
                                preferredOwner))
                .stream()
                .findFirst();
    }
}
