package dev.heartwood.vocabulary;

import dev.heartwood.access.Caller;
import dev.heartwood.access.Tree;
import dev.heartwood.access.Verb;
import dev.heartwood.json.Json;
import dev.heartwood.memory.Admission;
import dev.heartwood.memory.Kind;
import dev.heartwood.memory.TermLinks;
import dev.heartwood.memory.Versions;
import dev.heartwood.problem.Code;
import dev.heartwood.problem.Outcome;
import dev.heartwood.problem.Refusal;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** Submitting terms and mappings. One that says what is served or held already is not submitted again, so a retry is safe. */
@Singleton
public class Authoring {
    private final Transactions transactions;

    @Inject
    Authoring(Transactions transactions) {
        this.transactions = transactions;
    }

    /** A term may name those that come before it in the list. */
    public List<Outcome<Admission.Ensured>> terms(Caller caller, String vocabulary, List<Outcome<NewTerm>> terms) {
        return submit(caller, vocabulary, terms, (batch, given) -> {
            NewTerm term = given.in(batch.vocabulary);
            if (term.related().contains(term.name())) {
                throw Code.TERM_CYCLE.refusal("A term cannot lie beneath itself, or replace itself.");
            }
            term.related().forEach(batch::requireKnown);
            return batch.ensure(
                    Kind.TERM,
                    term.name(),
                    term.text(),
                    term,
                    Map.of(
                            TermLinks.Relation.IS_A,
                            term.isA(),
                            TermLinks.Relation.REPLACED_BY,
                            term.replacedBy().stream().toList()));
        });
    }

    public List<Outcome<Admission.Ensured>> mappings(
            Caller caller, String vocabulary, List<Outcome<NewMapping>> mappings) {
        return submit(caller, vocabulary, mappings, (batch, given) -> {
            NewMapping mapping = new NewMapping(
                    batch.vocabulary.term("subject", given.subject()), given.predicate(), given.object());
            batch.requireKnown(mapping.subject());
            batch.requireKnownIfHere(mapping.object());
            String key = batch.tx.keys().digestAsId("mapping", mapping.text()).toString();
            return batch.ensure(
                    Kind.MAPPING,
                    key,
                    mapping.text(),
                    mapping,
                    Map.of(TermLinks.Relation.MAPS, List.of(mapping.subject())));
        });
    }

    private <T> List<Outcome<Admission.Ensured>> submit(
            Caller caller, String vocabulary, List<Outcome<T>> items, BiFunction<Batch, T, Admission.Ensured> submit) {
        return transactions.call(caller.tenant(), tx -> {
            VocabularyRow row = Vocabularies.require(tx, caller, Verb.SUBMIT, vocabulary);
            // Two requests of one author must not both find that a term is new.
            tx.values(Object.class, Sql.of("select pg_advisory_xact_lock(hashtext(?))", row.id() + caller.principal()));
            return Admission.run(tx, caller, admission -> {
                admission.examiner().enter(row.workarea());
                Batch batch = new Batch(tx, caller, row, admission);
                return items.stream()
                        .map(item -> item.then(given -> submit.apply(batch, given)))
                        .toList();
            });
        });
    }

    private static final class Batch {
        final Tx tx;
        final VocabularyRow vocabulary;
        private final Caller caller;
        private final Admission admission;
        private final Set<String> submitted = new HashSet<>();
        private final Map<String, Optional<VocabularyRow>> byPrefix = new HashMap<>();

        Batch(Tx tx, Caller caller, VocabularyRow vocabulary, Admission admission) {
            this.tx = tx;
            this.caller = caller;
            this.vocabulary = vocabulary;
            this.admission = admission;
        }

        void requireKnown(String term) {
            if (!submitted.contains(term)) {
                requireIn(vocabulary, term);
            }
        }

        /** A prefix that is no vocabulary's, as far as the caller can tell, belongs to something outside Heartwood. */
        void requireKnownIfHere(String term) {
            byPrefix.computeIfAbsent(
                            term.substring(0, term.indexOf(':')), prefix -> Vocabularies.readable(tx, caller, prefix))
                    .ifPresent(home -> requireIn(home, term));
        }

        private void requireIn(VocabularyRow home, String term) {
            Sql servedOrOwn = Sql.of(
                    "not v.retires and (v.state = 'promoted' or (v.state = 'held' and v.author = ?))",
                    caller.principal());
            Sql versions = Versions.ofClaim(Tree.only(tx, home.workarea()), TermLinks.digest(tx, term), servedOrOwn);
            if (!tx.exists(Sql.of("select from ?", versions))) {
                throw TermLinks.unknown(term);
            }
        }

        Admission.Ensured ensure(
                Kind kind, String key, String text, Object stored, Map<TermLinks.Relation, List<String>> links) {
            if (submitted.contains(key)) {
                throw Refusal.invalid("item", "repeats an earlier one in this batch.");
            }
            Admission.Ensured ensured = admission.ensure(
                    vocabulary.workarea(),
                    kind,
                    admission.examiner().structured(vocabulary.workarea(), key, text, Json.tree(stored)));
            submitted.add(key);
            if (ensured.changed()) {
                links.forEach(
                        (relation, terms) -> TermLinks.link(tx, ensured.memory().artifactId(), relation, terms));
            }
            return ensured;
        }
    }
}
