package dev.heartwood.vocabulary;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Tree;
import dev.heartwood.access.Verb;
import dev.heartwood.json.Json;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.Kind;
import dev.heartwood.memory.Lifecycle;
import dev.heartwood.memory.TermLinks;
import dev.heartwood.memory.Version;
import dev.heartwood.memory.Versions;
import dev.heartwood.memory.Visibility;
import dev.heartwood.problem.Require;
import dev.heartwood.search.Entry;
import dev.heartwood.search.Naming;
import dev.heartwood.search.SearchIndex;
import dev.heartwood.search.Selection;
import dev.heartwood.store.Page;
import dev.heartwood.store.Paging;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** Reading served terms and mappings. */
@Singleton
public class Lookups {
    private static final int SUGGESTIONS = 50;

    private final Transactions transactions;
    private final SearchIndex index;

    @Schema(
            description =
                    "Without a term, `children` are the terms that have no broader one served. Each list has its first 200.")
    public record Hierarchy(List<Term> ancestors, Optional<Term> term, List<Term> children, boolean moreChildren) {}

    public record Suggestions(List<Term> items) {}

    @Inject
    Lookups(Transactions transactions, SearchIndex index) {
        this.transactions = transactions;
        this.index = index;
    }

    public Term term(Caller caller, String vocabulary, String name) {
        return in(
                caller,
                vocabulary,
                (tx, row) -> Term.of(tx, TermLinks.requireServed(tx, caller, row.term("term", name))));
    }

    /** Oldest first: those served now, or those that a release pins. */
    public Page<Term> terms(Caller caller, String vocabulary, Optional<ArtifactId> release, Paging paging) {
        return in(
                caller,
                vocabulary,
                (tx, row) -> page(tx, row, Kind.TERM, pinnedOrServed(tx, caller, release), paging, Term::of));
    }

    public Page<Mapping> mappings(
            Caller caller, String vocabulary, Optional<String> term, Optional<ArtifactId> release, Paging paging) {
        return in(
                caller,
                vocabulary,
                (tx, row) -> page(
                        tx,
                        row,
                        Kind.MAPPING,
                        Sql.all(List.of(
                                pinnedOrServed(tx, caller, release),
                                term.map(name -> Sql.anyId(
                                                "v.id",
                                                TermLinks.into(tx, TermLinks.Relation.MAPS, row.term("term", name))))
                                        .orElse(Sql.TRUE))),
                        paging,
                        Mapping::of));
    }

    public Hierarchy hierarchy(Caller caller, String vocabulary, Optional<String> name) {
        return in(caller, vocabulary, (tx, row) -> {
            Optional<Version> term = name.map(given -> TermLinks.requireServed(tx, caller, row.term("term", given)));
            Versions.Run children = name.map(given -> Versions.runAmong(
                            tx,
                            TermLinks.into(tx, TermLinks.Relation.IS_A, row.term("term", given)),
                            Lifecycle.IS_TIP,
                            Paging.MAX_LIMIT))
                    .orElseGet(() -> Versions.after(
                            tx,
                            0,
                            Tree.only(tx, row.workarea()),
                            Sql.of(
                                    "v.kind = 'term' and ? and not ?",
                                    Lifecycle.IS_TIP,
                                    TermLinks.hasParent(tx, row.workarea())),
                            Paging.MAX_LIMIT));
            List<ArtifactId> ancestors = term.map(found -> TermLinks.ancestors(tx, found)).orElse(List.of()).stream()
                    .limit(Paging.MAX_LIMIT)
                    .toList();
            return new Hierarchy(
                    load(tx, caller, ancestors),
                    term.map(found -> Term.of(tx, found)),
                    children.versions().stream()
                            .map(child -> Term.of(tx, child))
                            .toList(),
                    children.more());
        });
    }

    /** By label, synonym or name: whole matches, then those whose words start with all of the query's, then those with any of them. */
    public Suggestions suggest(Caller caller, String query, Optional<String> vocabulary, Optional<Integer> limit) {
        Access.require(caller, Verb.READ);
        String words = Require.label("q", query);
        int wanted = Require.between("limit", limit.orElse(10), 1, SUGGESTIONS);
        return transactions.call(caller.tenant(), tx -> {
            Selection among = vocabulary
                    .map(named -> Selection.in(List.of(
                            Vocabularies.require(tx, caller, Verb.READ, named).workarea())))
                    .orElse(Selection.within(caller.reach(Verb.READ)));
            List<ArtifactId> ranked = index.search(
                    tx,
                    snapshot -> Naming.matches(words).stream()
                            .flatMap(matching -> snapshot.select(matching.and(among))
                                    .entries()
                                    .sorted(Comparator.comparingInt(Entry::length)
                                            .thenComparingLong(Entry::position))
                                    .limit(wanted))
                            .map(Entry::id)
                            .distinct()
                            .limit(wanted)
                            .toList());
            return new Suggestions(load(tx, caller, ranked));
        });
    }

    private static List<Term> load(Tx tx, Caller caller, List<ArtifactId> ids) {
        Map<ArtifactId, Version> found =
                Versions.among(tx, ids, Sql.all(List.of(Lifecycle.IS_TIP, Visibility.readable(caller))));
        return ids.stream()
                .flatMap(id -> Stream.ofNullable(found.get(id)))
                .map(version -> Term.of(tx, version))
                .toList();
    }

    private static Sql pinnedOrServed(Tx tx, Caller caller, Optional<ArtifactId> release) {
        return release.map(id -> Sql.of(
                        "? and ?",
                        Releases.STILL_SHOWN,
                        Releases.pins(Visibility.require(
                                        tx,
                                        caller,
                                        id,
                                        Sql.all(List.of(Sql.of("v.kind = 'release'"), Visibility.inspectable(caller))))
                                .artifactId())))
                .orElse(Lifecycle.IS_TIP);
    }

    private static <T> Page<T> page(
            Tx tx, VocabularyRow vocabulary, Kind kind, Sql condition, Paging paging, BiFunction<Tx, Version, T> view) {
        String list = Json.name(kind);
        Versions.Run run = Versions.after(
                tx,
                paging.after(tx, list).orElse(0L),
                Tree.only(tx, vocabulary.workarea()),
                Sql.of("v.kind = ? and ?", kind, condition),
                paging.limit());
        return new Page<>(
                run.versions().stream().map(version -> view.apply(tx, version)).toList(), run.cursor(tx, list));
    }

    private <T> T in(Caller caller, String vocabulary, BiFunction<Tx, VocabularyRow, T> read) {
        return transactions.call(
                caller.tenant(), tx -> read.apply(tx, Vocabularies.require(tx, caller, Verb.READ, vocabulary)));
    }
}
