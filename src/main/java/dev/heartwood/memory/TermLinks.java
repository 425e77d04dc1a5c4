package dev.heartwood.memory;

import dev.heartwood.access.Caller;
import dev.heartwood.access.Verb;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.problem.Code;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;

/** What memories, terms and mappings say about terms, in digests that SQL can follow. */
public final class TermLinks {
    public static final String PREFIX = "[A-Za-z][A-Za-z0-9_-]{0,31}";

    private static final Pattern ID = Pattern.compile(PREFIX + ":[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.-]{0,199}");

    /** The served term in a vocabulary whose claim digest is {@code r.target}. */
    private static final String SERVED = """
            lateral (select id from memory_version where tenant_id = ? and workarea_id = ? and claim_digest = r.target
              and state = 'promoted' and not retires and simulation_id is null limit 1) t
            """;

    public enum Relation {
        CITES,
        IS_A,
        REPLACED_BY,
        MAPS
    }

    private TermLinks() {}

    /** A term's id, in NFC. */
    public static String id(String field, String text) {
        String id = Require.label(field, text);
        if (!ID.matcher(id).matches()) {
            throw Refusal.invalid(
                    field, "must name a term as PREFIX:name, where the name has letters, digits, _ . and -.");
        }
        return id;
    }

    public static List<String> ids(String field, List<String> texts) {
        return Require.atMost(field, texts, 32).stream()
                .map(text -> id(field, text))
                .distinct()
                .toList();
    }

    public static String digest(Tx tx, String term) {
        return Version.claimDigest(tx, Kind.TERM, term);
    }

    public static Version requireServed(Tx tx, Caller caller, String term) {
        Sql vocabulary = Sql.of(
                "select * from workarea where tenant_id = ? and id = (select id from vocabulary where tenant_id = ? and prefix = ?)",
                tx.tenant(),
                tx.tenant(),
                term.substring(0, term.indexOf(':')));
        return tx
                .snapshots(
                        Version.class,
                        Sql.of(
                                "select v.* from ?",
                                Versions.ofClaim(
                                        vocabulary,
                                        digest(tx, term),
                                        Sql.of(
                                                "? and ?",
                                                Lifecycle.IS_TIP,
                                                caller.reach(Verb.READ).sql()))))
                .stream()
                .findFirst()
                .orElseThrow(() -> unknown(term));
    }

    public static Refusal unknown(String term) {
        return Code.UNKNOWN_TERM.refusal("No approved term " + term
                + " is visible to this credential. Find one with oml_vocab or GET /v2/vocabularies/suggest.");
    }

    public static void link(Tx tx, ArtifactId version, Relation relation, List<String> terms) {
        if (!terms.isEmpty()) {
            tx.execute(Sql.of(
                    "insert into term_link (tenant_id, version_id, relation, target) select ?, ?, ?, unnest(?::text[])",
                    tx.tenant(),
                    version,
                    relation,
                    terms.stream().map(term -> digest(tx, term)).toList()));
        }
    }

    /** On {@code memory_version v}. */
    public static Sql has(Relation relation) {
        return Sql.of(
                "exists (select from term_link l where l.tenant_id = v.tenant_id and l.version_id = v.id and l.relation = ? offset 0)",
                relation);
    }

    /** The versions, in any state, that have this relation to the term. */
    public static List<ArtifactId> into(Tx tx, Relation relation, String term) {
        return versions(
                tx,
                Sql.of(
                        "select version_id from term_link where tenant_id = ? and target = ? and relation <> 'cites' and relation = ?",
                        tx.tenant(),
                        digest(tx, term),
                        relation));
    }

    /** The mappings, in any state, of those of the versions that are terms. */
    public static List<ArtifactId> mappingsOf(Tx tx, Collection<ArtifactId> versions) {
        return versions(
                tx,
                Sql.of(
                        """
                select l.version_id from (?) v, lateral (
                  select version_id from term_link where tenant_id = ? and target = v.claim_digest and relation = 'maps' offset 0) l
                """,
                        Versions.select(tx, Sql.of("v.claim_digest"), versions, Sql.of("v.kind = 'term'")),
                        tx.tenant()));
    }

    /** On {@code memory_version v} in a vocabulary: one of the terms that it lies directly beneath is served. */
    public static Sql hasParent(Tx tx, WorkareaId vocabulary) {
        return Sql.of(
                "exists (select from term_link r, " + SERVED
                        + " where r.tenant_id = v.tenant_id and r.version_id = v.id and r.relation = 'is_a' offset 0)",
                tx.tenant(),
                vocabulary);
    }

    public static List<ArtifactId> ancestors(Tx tx, Version term) {
        return versions(
                tx,
                Sql.of(
                        "? select t.id from reached r, " + SERVED + " where r.relation = 'is_a'",
                        reachedFrom(tx, term),
                        tx.tenant(),
                        term.workarea()));
    }

    /** The digests of the term, of the served terms beneath it, and of those that they replace. */
    public static List<String> withDescendants(Tx tx, Version term) {
        return tx.values(String.class, Sql.of("""
                with recursive reached (digest) as (
                  select ?::text collate "C"
                  union
                  select v.claim_digest from reached r,
                    lateral (select * from term_link where tenant_id = ? and target = r.digest and relation <> 'cites' and relation <> 'maps' offset 0) l,
                    lateral (select * from memory_version where tenant_id = l.tenant_id and id = l.version_id limit 1) v
                  where v.state = 'promoted')
                select digest from reached
                """, term.claimDigest(), tx.tenant()));
    }

    /** For a term that is about to be served. Under the chain's lock, so two that close a cycle cannot both pass. */
    static void requireAcyclic(Tx tx, Version term) {
        if (tx.exists(Sql.of("? select from reached where target = ?", reachedFrom(tx, term), term.claimDigest()))) {
            throw Code.TERM_CYCLE.refusal(
                    "With the terms that are served now, this one would lie beneath itself, or replace itself. Reject it, or change the other first.");
        }
    }

    private static List<ArtifactId> versions(Tx tx, Sql ids) {
        return tx.values(UUID.class, ids).stream().map(ArtifactId::new).toList();
    }

    private static Sql reachedFrom(Tx tx, Version term) {
        return Sql.of("""
                with recursive reached (relation, target) as (
                  select relation, target from term_link where tenant_id = ? and version_id = ?
                  union
                  select l.relation, l.target from reached r, %s,
                    lateral (select * from term_link where tenant_id = ? and version_id = t.id and relation = r.relation offset 0) l)
                """.formatted(SERVED), tx.tenant(), term.id(), tx.tenant(), term.workarea(), tx.tenant());
    }
}
