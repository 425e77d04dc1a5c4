package dev.heartwood.cli;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "vocabularies", description = "Keep reviewed terms that memories cite.")
final class VocabulariesCommand extends ClientCommand {
    static final String TERM = "As PREFIX:name.";

    @Command(description = "Create a vocabulary, as a new workarea. Its prefix is for good.")
    void create(
            @Parameters(paramLabel = "PREFIX") String prefix,
            @Option(
                            names = "--parent",
                            defaultValue = "/",
                            paramLabel = "WORKAREA",
                            description = "Whoever may read or write here may use it (default: the root).")
                    String parent,
            @Option(names = "--name", paramLabel = "NAME", description = "The workarea's; the prefix by default.")
                    @Nullable
                    String name,
            @Mixin PolicyOptions policy) {
        print(api().post(
                        "/v2/vocabularies",
                        body().put("prefix", prefix)
                                .put("name", name)
                                .put("parent_id", workareaId(parent))
                                .set("policy", policy.json())));
    }

    @Command(description = "List the vocabularies that you may read.")
    void list() {
        table(api().list("/v2/vocabularies"), "PREFIX:prefix", "WORKAREA:workarea_id", "CREATED:created_at");
    }

    @Command(description = "Submit a whole term, or a new version of one, for review.")
    void define(
            @Parameters(paramLabel = "TERM", description = VocabulariesCommand.TERM) String term,
            @Option(names = "--label", required = true, paramLabel = "TEXT", description = "What people call it.")
                    String label,
            @Option(names = "--synonym", paramLabel = "TEXT", description = "Repeatable.") @Nullable
                    List<String> synonyms,
            @Option(names = "--definition", paramLabel = "TEXT", description = "What it means.") @Nullable
                    String definition,
            @Option(names = "--is-a", paramLabel = "TERM", description = "A broader term. Repeatable.") @Nullable
                    List<String> parents,
            @Option(names = "--deprecated", description = "It cannot be cited anew.") boolean deprecated,
            @Option(names = "--replaced-by", paramLabel = "TERM", description = "Its successor.") @Nullable
                    String successor) {
        submitted(api().post(
                        route(term) + "/terms",
                        body().put("name", term)
                                .put("label", label)
                                .put("definition", definition)
                                .put("deprecated", deprecated)
                                .put("replaced_by", successor)
                                .<ObjectNode>set("synonyms", Api.JSON.valueToTree(synonyms))
                                .set("is_a", Api.JSON.valueToTree(parents))));
    }

    @Command(description = "Submit a mapping for review.")
    void map(
            @Parameters(paramLabel = "TERM", description = VocabulariesCommand.TERM) String term,
            @Parameters(
                            paramLabel = "MATCH",
                            description = "exact_match, close_match, broad_match, narrow_match or related_match.")
                    String predicate,
            @Parameters(paramLabel = "OBJECT", description = "Another vocabulary's term, or an IRI.") String object) {
        submitted(api().post(
                        route(term) + "/mappings",
                        body().put("subject", term).put("predicate", predicate).put("object", object)));
    }

    @Command(description = "Submit a release of what is served now. It is reviewed as a diff.")
    void release(
            @Parameters(paramLabel = "PREFIX") String prefix,
            @Parameters(paramLabel = "LABEL", description = "Such as 2027.1.") String label) {
        submitted(api().post(route(prefix) + "/releases", body().put("label", label)));
    }

    @Command(description = "List the releases, newest first.")
    void releases(@Parameters(paramLabel = "PREFIX") String prefix) {
        terminal()
                .list(
                        api().list(route(prefix) + "/releases"),
                        List.of("ID", "LABEL", "STATE", "DIGEST"),
                        release -> Stream.of("/artifact_id", "/metadata/label", "/state", "/metadata/digest")
                                .map(field -> release.at(field).asText())
                                .toList());
    }

    @Command(description = "List the served terms, or those of a release.")
    void terms(
            @Parameters(paramLabel = "PREFIX") String prefix,
            @Option(names = "--release", paramLabel = "RELEASE_ID", description = "From `releases`.")
                    Optional<UUID> release) {
        termTable(all(prefix, "terms", release));
    }

    @Command(description = "List the served mappings, or those of a release.")
    void mappings(
            @Parameters(paramLabel = "PREFIX") String prefix,
            @Option(names = "--release", paramLabel = "RELEASE_ID", description = "From `releases`.")
                    Optional<UUID> release) {
        table(all(prefix, "mappings", release), "SUBJECT:subject", "MATCH:predicate", "OBJECT:object");
    }

    @Command(description = "Show a term.")
    void show(@Parameters(paramLabel = "TERM", description = VocabulariesCommand.TERM) String term) {
        print(api().get(route(term) + "/terms/" + Api.encode(term)));
    }

    @Command(description = "Show what is above and directly beneath a term, or a vocabulary's topmost terms.")
    void hierarchy(@Parameters(paramLabel = "TERM", description = "As PREFIX:name, or a prefix alone.") String term) {
        JsonNode hierarchy =
                api().get(route(term) + "/hierarchy" + (term.contains(":") ? "?term=" + Api.encode(term) : ""));
        terminal().show(hierarchy, () -> {
            BiConsumer<String, JsonNode> line = (place, each) ->
                    terminal().line(place + String.join("  ", Terminal.cells(each, "term_id", "label")));
            hierarchy.path("ancestors").forEach(each -> line.accept("above    ", each));
            Optional.ofNullable(hierarchy.get("term")).ifPresent(each -> line.accept("         ", each));
            hierarchy.path("children").forEach(each -> line.accept("beneath  ", each));
            if (hierarchy.path("more_children").asBoolean()) {
                terminal().note("There are more. `terms` lists them all.");
            }
        });
    }

    @Command(description = "Find terms by label or synonym.")
    void suggest(
            @Parameters(paramLabel = "WORDS") String words,
            @Option(names = "--vocabulary", paramLabel = "PREFIX", description = "Only in this one.")
                    Optional<String> prefix) {
        termTable(api().get("/v2/vocabularies/suggest?q=" + Api.encode(words)
                        + prefix.map(given -> "&vocabulary=" + Api.encode(given))
                                .orElse(""))
                .path("items")
                .valueStream()
                .toList());
    }

    @Command(
            name = "import",
            description =
                    "Submit the concepts of a SKOS file (.ttl, .rdf or .nt) that are new or changed. Exits 1 if any is refused.")
    int importSkos(
            @Parameters(paramLabel = "PREFIX") String prefix,
            @Parameters(paramLabel = "FILE") Path file,
            @Option(
                            names = "--language",
                            defaultValue = "en",
                            paramLabel = "TAG",
                            description =
                                    "Of labels and definitions (default: en). Other languages' labels become synonyms.")
                    String language)
            throws IOException {
        return new SkosImport(patientApi(), terminal()).run(route(prefix), new SkosReader(file, language)) ? 0 : 1;
    }

    @Command(description = "Save the served terms and mappings, or those of a release, as SKOS.")
    void export(
            @Parameters(paramLabel = "PREFIX") String prefix,
            @Option(
                            names = "--out",
                            required = true,
                            paramLabel = "FILE",
                            description = "A .ttl, .rdf or .nt file that does not exist yet.")
                    Path out,
            @Option(names = "--release", paramLabel = "RELEASE_ID", description = "From `releases`.")
                    Optional<UUID> release)
            throws IOException {
        SavedFile.requireFree(out);
        List<JsonNode> terms = all(prefix, "terms", release);
        Skos.write(
                prefix,
                api().list("/v2/vocabularies").stream()
                        .map(each -> each.path("prefix").asText())
                        .collect(toSet()),
                terms,
                all(prefix, "mappings", release),
                out);
        say(
                body().put("file", out.toString()).put("terms", terms.size()),
                "Saved " + terms.size() + " terms in " + out + ".");
    }

    private List<JsonNode> all(String prefix, String what, Optional<UUID> release) {
        return api().list(route(prefix) + "/" + what
                + release.map(id -> "?release_id=" + id).orElse(""));
    }

    private void termTable(List<JsonNode> terms) {
        table(terms, "TERM:term_id", "LABEL:label", "IS A:is_a", "REPLACED BY:replaced_by", "SYNONYMS:synonyms");
    }

    private void submitted(JsonNode memory) {
        say(
                memory,
                memory.path("state").asText().equals("held")
                        ? "Held for review: " + memory.path("artifact_id").asText()
                        : "That is what is served already.");
    }

    private static String route(String termOrPrefix) {
        return "/v2/vocabularies/" + Api.encode(termOrPrefix.replaceFirst(":.*", ""));
    }
}
