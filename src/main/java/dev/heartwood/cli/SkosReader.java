package dev.heartwood.cli;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.LocalFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.rdf4j.model.IRI;
import org.eclipse.rdf4j.model.Literal;
import org.eclipse.rdf4j.model.Model;
import org.eclipse.rdf4j.model.Resource;
import org.eclipse.rdf4j.model.Statement;
import org.eclipse.rdf4j.model.Value;
import org.eclipse.rdf4j.model.impl.LinkedHashModel;
import org.eclipse.rdf4j.model.util.Literals;
import org.eclipse.rdf4j.model.vocabulary.DCTERMS;
import org.eclipse.rdf4j.model.vocabulary.OWL;
import org.eclipse.rdf4j.model.vocabulary.RDF;
import org.eclipse.rdf4j.model.vocabulary.SKOS;
import org.eclipse.rdf4j.model.vocabulary.XSD;
import org.eclipse.rdf4j.rio.ParserConfig;
import org.eclipse.rdf4j.rio.RDFFormat;
import org.eclipse.rdf4j.rio.RDFParseException;
import org.eclipse.rdf4j.rio.Rio;
import org.eclipse.rdf4j.rio.helpers.AbstractRDFHandler;
import org.eclipse.rdf4j.rio.helpers.XMLParserSettings;

/** A SKOS file's concepts, as terms and mappings. A term's name is the last part of its IRI. */
final class SkosReader {
    private static final Set<IRI> KEPT = Set.of(
            RDF.TYPE,
            SKOS.PREF_LABEL,
            SKOS.ALT_LABEL,
            SKOS.HIDDEN_LABEL,
            SKOS.DEFINITION,
            SKOS.BROADER,
            SKOS.NARROWER,
            SKOS.IN_SCHEME,
            SKOS.TOP_CONCEPT_OF,
            OWL.DEPRECATED,
            DCTERMS.IS_REPLACED_BY);

    private static final int QUOTED = 150;

    private final Model model;
    private final String language;
    private final Map<Value, String> names = new LinkedHashMap<>();
    private final Map<Value, Optional<String>> definitions = new HashMap<>();

    SkosReader(Path file, String language) throws IOException {
        this.language = language;
        model = parse(file);
        if (model.objects().stream().anyMatch(value -> value.stringValue().contains("\uFFFD"))) {
            throw new LocalFailure(file + " has bytes that are not UTF-8. Save it as UTF-8.");
        }
        Map<String, Value> taken = new HashMap<>();
        for (Resource concept : concepts()) {
            if (!(concept instanceof IRI)) {
                throw new LocalFailure(
                        file + " has a concept with no IRI, so it cannot be named. Give each concept one.");
            }
            String name = texts(concept, SKOS.NOTATION)
                    .filter(notation -> notation.getDatatype().equals(Skos.NAME))
                    .map(Literal::getLabel)
                    .findFirst()
                    .map(SkosReader::lastPart)
                    .orElse(lastPart(concept.stringValue()))
                    .replaceAll("^[.-]|[^\\p{L}\\p{M}\\p{N}_.-]", "_");
            Value rival = taken.put(name, concept);
            if (rival != null) {
                throw new LocalFailure(shortened(rival + " and " + concept + " would both be the term " + name)
                        + ". Put them in separate vocabularies, or rename one.");
            }
            names.put(concept, name);
        }
        if (names.isEmpty()) {
            throw new LocalFailure(file + " has no skos:Concept.");
        }
    }

    private static Model parse(Path file) throws IOException {
        RDFFormat format = Skos.format(file);
        String invalid = file + " is not valid " + format.getName() + ": ";
        try (BufferedReader text = TextFiles.open(file)) {
            // Editors abbreviate IRIs with entities. External ones, and external DTDs, stay off.
            ParserConfig config = new ParserConfig().set(XMLParserSettings.DISALLOW_DOCTYPE_DECL, false);
            Model model = new LinkedHashModel();
            Rio.createParser(format)
                    .setParserConfig(config)
                    .setRDFHandler(new AbstractRDFHandler() {
                        @Override
                        public void handleStatement(Statement statement) {
                            // The Turtle parser takes a stray full stop for an empty number, and in a list does so for
                            // ever.
                            if (format.equals(RDFFormat.TURTLE)
                                    && statement.getObject() instanceof Literal number
                                    && number.getLabel().isEmpty()
                                    && number.getDatatype().equals(XSD.INTEGER)) {
                                throw new RDFParseException("a value is missing before a full stop.");
                            }
                            model.add(statement);
                        }
                    })
                    .parse(text, "urn:heartwood:file:/");
            return model;
        } catch (RDFParseException e) {
            throw new LocalFailure(invalid + shortened(String.valueOf(e.getMessage())), e);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            // The parsers let these out, and do not say where.
            throw new LocalFailure(invalid + "an IRI or a literal is malformed.", e);
        } catch (StackOverflowError e) {
            throw new LocalFailure(file + " is nested too deeply to be read.");
        }
    }

    /** A parser's message quotes what it met, however long, and ends with the line. */
    private static String shortened(String text) {
        return text.length() <= 2 * QUOTED
                ? text
                : text.substring(0, QUOTED) + " ... " + text.substring(text.length() - QUOTED);
    }

    private static String lastPart(String iri) {
        int end = iri.length();
        while (end > 0 && "/#".indexOf(iri.charAt(end - 1)) >= 0) {
            end--;
        }
        int start = end;
        while (start > 0 && "/#:".indexOf(iri.charAt(start - 1)) < 0) {
            start--;
        }
        return iri.substring(start, end);
    }

    /** Files often leave the type out, since SKOS implies it. */
    private List<Resource> concepts() {
        return model.subjects().stream()
                .filter(subject -> model.contains(subject, RDF.TYPE, SKOS.CONCEPT)
                        || (model.contains(subject, SKOS.PREF_LABEL, null) && !model.contains(subject, RDF.TYPE, null)))
                .toList();
    }

    /** What a term has no place for. */
    List<String> remarks() {
        Map<String, Long> dropped = model.stream()
                .filter(statement -> names.containsKey(statement.getSubject()) && !isKept(statement))
                .collect(groupingBy(
                        statement -> statement.getPredicate().stringValue(), TreeMap::new, Collectors.counting()));
        return dropped.entrySet().stream()
                .map(count -> "Not imported: " + count.getValue() + " of " + count.getKey())
                .toList();
    }

    /** Each after those that it names, unless they form a cycle, which the server refuses. */
    List<ObjectNode> terms() {
        Map<Value, Integer> waitingFor = new HashMap<>();
        Map<Value, List<Value>> followers = new HashMap<>();
        Deque<Value> ready = new ArrayDeque<>();
        for (Value concept : names.keySet()) {
            List<Value> before = Stream.concat(broader(concept), successor(concept).stream())
                    .filter(names::containsKey)
                    .distinct()
                    .toList();
            before.forEach(first ->
                    followers.computeIfAbsent(first, none -> new ArrayList<>()).add(concept));
            waitingFor.put(concept, before.size());
            if (before.isEmpty()) {
                ready.add(concept);
            }
        }
        Set<Value> ordered = new LinkedHashSet<>();
        while (!ready.isEmpty()) {
            ordered.add(ready.peek());
            followers.getOrDefault(ready.remove(), List.of()).stream()
                    .filter(next -> waitingFor.merge(next, -1, Integer::sum) == 0)
                    .forEach(ready::add);
        }
        ordered.addAll(names.keySet());
        return ordered.stream().map(this::term).toList();
    }

    /** A broader concept outside the file is a mapping too. */
    List<ObjectNode> mappings() {
        List<ObjectNode> mappings = new ArrayList<>();
        names.forEach((concept, name) -> Skos.MATCHES.forEach((match, property) -> Stream.concat(
                        objects(concept, property),
                        property.equals(SKOS.BROAD_MATCH)
                                ? broader(concept).filter(parent -> !names.containsKey(parent))
                                : Stream.empty())
                .distinct()
                .forEach(object -> mappings.add(ClientCommand.body()
                        .put("subject", name)
                        .put("predicate", match)
                        .put("object", object.stringValue().replace(Skos.TERMS, ""))))));
        return mappings;
    }

    private ObjectNode term(Value concept) {
        Optional<String> label = preferred(concept, SKOS.PREF_LABEL);
        ObjectNode term = ClientCommand.body()
                .put("name", names.get(concept))
                .put("label", label.map(SkosReader::oneLine).orElse(names.get(concept)))
                .put("definition", definition(concept).orElse(null))
                .put(
                        "deprecated",
                        objects(concept, OWL.DEPRECATED)
                                .anyMatch(flag -> flag.stringValue().matches("true|1")))
                .put("replaced_by", successor(concept).map(names::get).orElse(null))
                .put("iri", concept.stringValue().startsWith(Skos.TERMS) ? null : concept.stringValue());
        Stream.of(SKOS.PREF_LABEL, SKOS.ALT_LABEL, SKOS.HIDDEN_LABEL)
                .flatMap(property -> texts(concept, property))
                .map(Value::stringValue)
                .filter(text -> !text.isBlank() && !label.equals(Optional.of(text)))
                .map(SkosReader::oneLine)
                .distinct()
                .forEach(term.putArray("synonyms")::add);
        broader(concept).filter(names::containsKey).map(names::get).forEach(term.putArray("is_a")::add);
        return term;
    }

    private Optional<String> definition(Value concept) {
        return definitions.computeIfAbsent(concept, first -> preferred(concept, SKOS.DEFINITION));
    }

    /** In the language asked for, else in none, else in any. */
    private Optional<String> preferred(Value concept, IRI property) {
        return texts(concept, property)
                .min(Comparator.comparing((Literal text) -> text.getLanguage()
                                .map(tag -> Literals.langMatches(tag, language) ? 0 : 2)
                                .orElse(1))
                        .thenComparing(Literal::getLabel))
                .map(Literal::getLabel);
    }

    private boolean isKept(Statement statement) {
        IRI property = statement.getPredicate();
        if (property.equals(SKOS.NOTATION)) {
            return statement.getObject() instanceof Literal notation
                    && notation.getDatatype().equals(Skos.NAME);
        }
        if (property.equals(SKOS.DEFINITION)) {
            return definition(statement.getSubject())
                    .equals(Optional.of(statement.getObject().stringValue()));
        }
        if (property.equals(DCTERMS.IS_REPLACED_BY)) {
            return successor(statement.getSubject()).equals(Optional.of(statement.getObject()));
        }
        return property.equals(SKOS.NARROWER)
                ? names.containsKey(statement.getObject())
                : KEPT.contains(property) || Skos.MATCHES.containsValue(property);
    }

    private Stream<Literal> texts(Value concept, IRI property) {
        return objects(concept, property).filter(Literal.class::isInstance).map(Literal.class::cast);
    }

    private Stream<Value> broader(Value concept) {
        return Stream.concat(
                        objects(concept, SKOS.BROADER), model.filter(null, SKOS.NARROWER, concept).subjects().stream())
                .distinct();
    }

    private Optional<Value> successor(Value concept) {
        return objects(concept, DCTERMS.IS_REPLACED_BY)
                .filter(names::containsKey)
                .findFirst();
    }

    private Stream<Value> objects(Value concept, IRI property) {
        return model.filter((Resource) concept, property, null).objects().stream();
    }

    private static String oneLine(String label) {
        return label.strip().replaceAll("\\s+", " ");
    }
}
