package dev.heartwood.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.client.LocalFailure;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Model;
import org.eclipse.rdf4j.model.ValueFactory;
import org.eclipse.rdf4j.model.impl.LinkedHashModel;
import org.eclipse.rdf4j.model.impl.SimpleValueFactory;
import org.eclipse.rdf4j.model.vocabulary.DCTERMS;
import org.eclipse.rdf4j.model.vocabulary.OWL;
import org.eclipse.rdf4j.model.vocabulary.RDF;
import org.eclipse.rdf4j.model.vocabulary.SKOS;
import org.eclipse.rdf4j.rio.RDFFormat;
import org.eclipse.rdf4j.rio.Rio;

/** Writes terms as SKOS, and has what writing and reading agree on. */
final class Skos {
    /** For a term that came with no IRI of its own. */
    static final String TERMS = "urn:heartwood:term:";

    static final Map<String, IRI> MATCHES = new TreeMap<>(Map.of(
            "exact_match",
            SKOS.EXACT_MATCH,
            "close_match",
            SKOS.CLOSE_MATCH,
            "broad_match",
            SKOS.BROAD_MATCH,
            "narrow_match",
            SKOS.NARROW_MATCH,
            "related_match",
            SKOS.RELATED_MATCH));

    private static final ValueFactory VALUES = SimpleValueFactory.getInstance();

    /** The datatype of the notation that holds a term's name. */
    static final IRI NAME = VALUES.createIRI("urn:heartwood:name");

    private Skos() {}

    static RDFFormat format(Path file) {
        return RDFFormat.matchFileName(
                        file.getFileName().toString().toLowerCase(Locale.ROOT),
                        List.of(RDFFormat.TURTLE, RDFFormat.RDFXML, RDFFormat.NTRIPLES))
                .orElseThrow(() -> new LocalFailure(
                        "The name of " + file + " must end in .ttl, .rdf or .nt, to say what it holds."));
    }

    static void write(
            String prefix, Set<String> knownPrefixes, List<JsonNode> terms, List<JsonNode> mappings, Path file)
            throws IOException {
        // Two terms with one IRI would come back as one.
        Map<String, String> iris = terms.stream()
                .filter(term -> term.path("iri").asText().matches("[A-Za-z][\\w+.-]*:[^\\s<>\"{}|\\\\^`]+"))
                .collect(groupingBy(term -> term.path("iri").asText()))
                .values()
                .stream()
                .map(sharing -> sharing.get(0))
                .collect(toMap(
                        term -> term.path("term_id").asText(),
                        term -> term.path("iri").asText()));
        Function<JsonNode, IRI> iri = term -> VALUES.createIRI(iris.getOrDefault(term.asText(), TERMS + term.asText()));
        IRI scheme = VALUES.createIRI("urn:heartwood:vocabulary:" + prefix);
        Model model = new LinkedHashModel();
        Stream.of(SKOS.NS, OWL.NS, DCTERMS.NS).forEach(model::setNamespace);
        model.add(scheme, RDF.TYPE, SKOS.CONCEPT_SCHEME);
        for (JsonNode term : terms) {
            IRI concept = iri.apply(term.path("term_id"));
            model.add(concept, RDF.TYPE, SKOS.CONCEPT);
            model.add(
                    concept,
                    SKOS.NOTATION,
                    VALUES.createLiteral(term.path("term_id").asText().substring(prefix.length() + 1), NAME));
            model.add(concept, term.path("is_a").isEmpty() ? SKOS.TOP_CONCEPT_OF : SKOS.IN_SCHEME, scheme);
            model.add(
                    concept,
                    SKOS.PREF_LABEL,
                    VALUES.createLiteral(term.path("label").asText()));
            term.path("synonyms")
                    .forEach(synonym -> model.add(concept, SKOS.ALT_LABEL, VALUES.createLiteral(synonym.asText())));
            Optional.ofNullable(term.get("definition"))
                    .ifPresent(text -> model.add(concept, SKOS.DEFINITION, VALUES.createLiteral(text.asText())));
            term.path("is_a").forEach(parent -> model.add(concept, SKOS.BROADER, iri.apply(parent)));
            Optional.ofNullable(term.get("replaced_by"))
                    .ifPresent(successor -> model.add(concept, DCTERMS.IS_REPLACED_BY, iri.apply(successor)));
            if (term.path("deprecated").asBoolean()) {
                model.add(concept, OWL.DEPRECATED, VALUES.createLiteral(true));
            }
        }
        for (JsonNode mapping : mappings) {
            String object = mapping.path("object").asText();
            model.add(
                    iri.apply(mapping.path("subject")),
                    MATCHES.get(mapping.path("predicate").asText()),
                    knownPrefixes.contains(object.replaceFirst(":.*", ""))
                            ? iri.apply(mapping.path("object"))
                            : VALUES.createIRI(object));
        }
        RDFFormat format = format(file);
        if (format.equals(RDFFormat.RDFXML)
                && model.objects().stream()
                        .anyMatch(value -> value.stringValue().matches("(?s).*[\\x01-\\x08\\x0B\\x0C\\x0E-\\x1F].*"))) {
            throw new LocalFailure(
                    "A definition has a control character, which XML cannot hold. Export to .ttl instead.");
        }
        try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
            Rio.write(model, out, format);
        }
    }
}
