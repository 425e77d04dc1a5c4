package dev.heartwood.memory;

import dev.heartwood.access.Caller;
import dev.heartwood.json.Json;
import dev.heartwood.problem.Require;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** What a listing asks for. Without {@code own} or a state, it lists the tips that are prose, as the caller's simulations leave them. */
public record MemoryFilter(
        boolean own,
        Optional<State> state,
        Optional<Kind> kind,
        Optional<String> claimKey,
        List<String> tags,
        Optional<Instant> since,
        Optional<Instant> until) {

    private static final int FEW = 300;

    public MemoryFilter {
        claimKey = claimKey.map(key -> Require.label("claim_key", key));
        tags = Labels.tags(tags);
    }

    Sql sql(Tx tx, Caller caller) {
        List<Sql> conditions = new ArrayList<>();
        conditions.add(own ? Sql.of("v.author = ?", caller.principal()) : Sql.of("not v.retires"));
        state.or(() -> own ? Optional.empty() : Optional.of(State.PROMOTED))
                // Spelled out, so that the plan can use the index of held versions.
                .ifPresent(wanted -> conditions.add(Sql.of("v.state = '" + Json.name(wanted) + "'")));
        conditions.add(kind.map(wanted -> Sql.of("v.kind = ?", wanted))
                .orElse(own || state.isPresent() ? Sql.TRUE : Kind.PROSE));
        if (own && state.isEmpty()) {
            conditions.add(Sql.of("v.state <> 'staged'"));
        }
        if (!own) {
            conditions.add(Sql.of(
                    "v.id not in (select unnest(?::uuid[]))", Tips.overlaidBy(tx, Audience.running(tx, caller))));
        }
        claimKey.ifPresent(key ->
                conditions.add(Sql.of("v.claim_digest = ?", Version.claimDigest(tx, kind.orElse(Kind.MEMORY), key))));
        since.ifPresent(time -> conditions.add(Sql.of("v.occurred_at >= ?", time)));
        until.ifPresent(time -> conditions.add(Sql.of("v.occurred_at <= ?", time)));
        tags.forEach(tag -> conditions.add(Sql.of(
                "exists (select from memory_tag t where t.tenant_id = v.tenant_id and t.version_id = v.id and t.tag_digest = ?)",
                Version.tagDigest(tx, tag))));
        return Sql.all(conditions);
    }

    /** The only versions that can match, if a tag is so rare that a walk of the workareas would be slower. */
    Optional<List<ArtifactId>> few(Tx tx) {
        return tags.stream()
                .map(tag -> tx.values(
                        UUID.class,
                        Sql.of(
                                "select version_id from memory_tag where tenant_id = ? and tag_digest = ? limit ?",
                                tx.tenant(),
                                Version.tagDigest(tx, tag),
                                FEW + 1)))
                .filter(ids -> ids.size() <= FEW)
                .findFirst()
                .map(ids -> ids.stream().map(ArtifactId::new).toList());
    }
}
