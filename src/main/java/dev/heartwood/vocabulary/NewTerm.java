package dev.heartwood.vocabulary;

import static java.util.stream.Collectors.joining;

import dev.heartwood.problem.Require;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description =
                "A whole term. Submitting a name again replaces that term, once approved. Terms are named with or without the prefix.")
public record NewTerm(
        String name,
        String label,
        @Schema(maxItems = 64) List<String> synonyms,
        Optional<String> definition,

        @Schema(maxItems = 32, description = "Broader terms of this vocabulary: approved ones, or the caller's own.")
        List<String> isA,

        @Schema(description = "A deprecated term cannot be cited anew.")
        boolean deprecated,

        @Schema(description = "Its successor, which makes it deprecated.")
        Optional<String> replacedBy,

        @Schema(description = "What SKOS calls it.") Optional<String> iri) {
    public NewTerm {
        label = Require.label("label", label);
        synonyms = Require.atMost("synonyms", synonyms, 64).stream()
                .map(synonym -> Require.label("synonyms", synonym))
                .distinct()
                .sorted()
                .toList();
        definition = definition
                .filter(text -> !text.isBlank())
                .map(text -> Require.text("definition", text, 8 * Require.KIB));
        isA = Require.atMost("is_a", isA, 32);
        deprecated = deprecated || replacedBy.isPresent();
        iri = iri.map(text -> Require.label("iri", text));
    }

    /** With every term named in full. This is the stored form. */
    NewTerm in(VocabularyRow vocabulary) {
        return new NewTerm(
                vocabulary.term("name", name),
                label,
                synonyms,
                definition,
                isA.stream()
                        .map(parent -> vocabulary.term("is_a", parent))
                        .distinct()
                        .sorted()
                        .toList(),
                deprecated,
                replacedBy.map(successor -> vocabulary.term("replaced_by", successor)),
                iri);
    }

    List<String> related() {
        return Stream.concat(isA.stream(), replacedBy.stream()).toList();
    }

    /** What a reviewer reads. */
    String text() {
        return Stream.of(
                        Optional.of(name + ": " + label),
                        Optional.of("Also: " + String.join("; ", synonyms)).filter(line -> !synonyms.isEmpty()),
                        Optional.of("Is a: " + String.join(", ", isA)).filter(line -> !isA.isEmpty()),
                        Optional.of("Deprecated"
                                        + replacedBy
                                                .map(successor -> ", replaced by " + successor)
                                                .orElse(""))
                                .filter(line -> deprecated),
                        definition)
                .flatMap(Optional::stream)
                .collect(joining("\n"));
    }
}
