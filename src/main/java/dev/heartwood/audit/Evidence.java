package dev.heartwood.audit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.json.Json;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.Version;
import dev.heartwood.store.Remarks;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Retells the chain with names for its digests. Each act cites the event that records it. */
final class Evidence {
    private Evidence() {}

    private record Act(
            String type,
            String principal,
            long seq,
            Instant at,
            Optional<String> keyId,
            JsonNode facts,
            Optional<String> reason) {}

    private record Account(
            String fingerprint, Act writtenBy, List<Act> servedTo, List<Act> approvedBy, List<Act> otherActs) {}

    /** Who wrote each version, who was shown it, who approved it, and what else befell it, up to event {@code head}. */
    static Map<ArtifactId, ObjectNode> accounts(Tx tx, List<Version> versions, long head) {
        // A row of an import was shown and approved as a part of its manifest.
        List<Version> rows = versions.stream()
                .filter(version -> version.dataset().isPresent())
                .toList();
        Sql events = Sql.of(
                """
                select wanted.id, e.seq, e.actor, e.entry from unnest(?::uuid[], ?::bigint[]) wanted (id, seq),
                  lateral (select * from journal_entry where tenant_id = ? and seq = wanted.seq limit 1) e
                union all
                select wanted.id, e.seq, e.actor, e.entry from unnest(?::uuid[], ?::uuid[]) wanted (id, subject),
                  lateral (select * from journal_entry where tenant_id = ? and subject = wanted.subject
                    and type <> 'memory.held' and type not like 'dataset.%' offset 0) e
                where e.seq <= ? order by 2
                """,
                versions.stream().map(Version::id).toList(),
                versions.stream().map(Version::createdSeq).toList(),
                tx.tenant(),
                Stream.concat(versions.stream(), rows.stream()).map(Version::id).toList(),
                Stream.concat(
                                versions.stream().map(Version::artifactId),
                                rows.stream().flatMap(row -> row.dataset().stream()))
                        .toList(),
                tx.tenant(),
                head);
        Map<UUID, List<Act>> acts = tx.values(Object[].class, events).stream()
                .collect(
                        groupingBy(row -> (UUID) row[0], Collectors.mapping(row -> act(tx, row), Collectors.toList())));
        return versions.stream()
                .collect(toMap(
                        Version::artifactId,
                        version -> Json.tree(account(version, requireNonNull(acts.get(version.id()))))));
    }

    /** Every issuance, grant, denial, rotation, revocation and ban, with whom it concerned. Moves and policies change access too. */
    static List<ObjectNode> accessChanges(Tx tx, long after, long through) {
        return tx.values(Object[].class, Sql.of("""
                select e.subject, e.seq, e.actor, e.entry, coalesce(
                  (select principal from api_key where tenant_id = e.tenant_id and id = e.subject),
                  (select principal from ban where tenant_id = e.tenant_id and id = e.subject),
                  (select principal from person where tenant_id = e.tenant_id and id = e.subject),
                  (select coalesce(principal, 'subject ' || subject, 'group ' || group_name) from identity_binding where tenant_id = e.tenant_id and id = e.subject),
                  (select issuer || coalesce(' group ' || group_name, '') from issuer_assignment where tenant_id = e.tenant_id and id = e.subject))
                from journal_entry e where tenant_id = ? and seq > ? and seq <= ?
                  and (split_part(type, '.', 1) in ('key', 'ban', 'binding', 'issuer', 'simulation') or type in ('workarea.reparented', 'workarea.policy_set'))
                order by seq
                """, tx.tenant(), after, through)).stream()
                .map(row -> SummedLines.line("access")
                        .put("subject_id", row[0].toString())
                        .put("holder", (String) row[4])
                        .<ObjectNode>set("act", Json.tree(act(tx, row))))
                .toList();
    }

    /** What was done with shared reports, with samples and with checks. Unshared reports have no place here. */
    static List<ObjectNode> feedback(Tx tx, long after, long through) {
        return tx.values(Object[].class, Sql.of("""
   select subject, seq, actor, entry from journal_entry where tenant_id = ? and seq > ? and seq <= ?
     and case split_part(type, '.', 1)
       when 'observation' then entry::json -> 'event' -> 'facts' ->> 'report_id' is not null
       else split_part(type, '.', 1) in ('sample', 'checks') end
   order by seq
   """, tx.tenant(), after, through)).stream()
                .map(row -> SummedLines.line("feedback")
                        .put("subject_id", row[0].toString())
                        .<ObjectNode>set("act", Json.tree(act(tx, row))))
                .toList();
    }

    /** Reopening starts a review afresh, so the approvals before it do not stand. */
    private static Account account(Version version, List<Act> acts) {
        List<Act> served = new ArrayList<>();
        List<Act> approved = new ArrayList<>();
        List<Act> others = new ArrayList<>();
        for (Act act : acts.subList(1, acts.size())) {
            if (act.type().equals("memory.reopened")) {
                others.addAll(approved);
                approved.clear();
            }
            (switch (act.type()) {
                        case "review.served" -> served;
                        case "review.approved", "memory.promoted" -> approved;
                        default -> others;
                    })
                    .add(act);
        }
        others.sort(Comparator.comparingLong(Act::seq));
        return new Account(version.fingerprint(), acts.get(0), served, approved, others);
    }

    private static Act act(Tx tx, Object[] row) {
        JsonNode entry = Json.read((String) row[3], JsonNode.class);
        JsonNode event = entry.path("event");
        return new Act(
                event.path("type").asText(),
                (String) row[2],
                (Long) row[1],
                Instant.parse(entry.path("at").asText()),
                Optional.ofNullable(event.path("key_id").textValue()),
                event.path("facts"),
                Remarks.of(tx, event.path("facts")));
    }
}
