package dev.heartwood.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.testing.ServerTest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SkosIT extends ServerTest {
    private static final String SEA = """
            @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
            @prefix dct: <http://purl.org/dc/terms/> .
            @prefix : <http://example.org/sea/> .
            :ferry a skos:Concept; skos:prefLabel "Fähre"@de, "Ferry"@en-GB; skos:altLabel "Shuttle"; skos:broader :boat;
              skos:definition \"""It crosses.\"""@en; skos:exactMatch <http://example.com/ferry>; skos:related :packet .
            :packet a skos:Concept; skos:prefLabel "Packet"; dct:isReplacedBy :ferry .
            :boat a skos:Concept; skos:prefLabel "Boat" .
            :vessel a skos:Concept; skos:prefLabel "Vessel"; skos:narrower :boat; skos:broader <http://example.com/thing> .
            """;

    @TempDir
    Path folder;

    private Shell shell;

    @BeforeEach
    void createVocabulary() throws IOException {
        shell = new Shell(folder);
        shell.useKeys(anonymous.url(), agent, admin, operator);
        shell.ok("vocabularies create SEA --parent main --as owner");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ttl", "rdf", "nt"})
    void whatIsImportedAndExportedImportsAgainUnchanged(String format) throws IOException {
        Shell.Result first = shell.run("vocabularies import SEA "
                + Files.write(
                        folder.resolve("sea.ttl"),
                        ("\uFEFF" + SEA.replace("\n", "\r\n")).getBytes(StandardCharsets.UTF_16LE)));
        assertThat(first.out()).contains("Held for review: 6. Unchanged: 0. Refused: 0.");
        assertThat(first.err()).contains("Not imported: 1 of http://www.w3.org/2004/02/skos/core#related");
        shell.ok("vocabularies define SEA:raft --label Raft --is-a boat --deprecated");
        shell.ok("vocabularies map SEA:raft close_match mailto:raft@example.org");
        company.approveAll();

        assertThat(shell.ok("vocabularies terms SEA"))
                .containsPattern("SEA:ferry +Ferry +SEA:boat +Fähre, Shuttle")
                .containsPattern("SEA:boat +Boat +SEA:vessel")
                .containsPattern("SEA:packet +Packet +SEA:ferry");
        shell.ok("vocabularies export SEA --out " + folder.resolve("out." + format));
        assertThat(shell.ok("vocabularies import SEA " + folder.resolve("out." + format)))
                .contains("Held for review: 0. Unchanged: 8.");
    }

    @Test
    void aFileCannotPullInAnotherAndABrokenOneNamesItsLine() throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), "marmalade");
        Path entity = Files.writeString(folder.resolve("entity.rdf"), """
                <!DOCTYPE rdf:RDF [<!ENTITY other SYSTEM "%s">]>
                <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="http://www.w3.org/2004/02/skos/core#">
                  <skos:Concept rdf:about="http://example.org/a"><skos:prefLabel>A &other;</skos:prefLabel></skos:Concept>
                </rdf:RDF>
                """.formatted(secret.toUri()));

        shell.ok("vocabularies import SEA " + entity);

        assertThat(agent.get("/v1/memories?own=true").ok().toString())
                .contains("SEA:a")
                .doesNotContain("marmalade");
        assertThat(shell.run("vocabularies import SEA " + Files.writeString(folder.resolve("broken.ttl"), SEA + ":x a"))
                        .err())
                .contains("is not valid Turtle");
        assertThat(shell.run("vocabularies import SEA "
                                + Files.write(folder.resolve("old.ttl"), SEA.getBytes(StandardCharsets.ISO_8859_1)))
                        .err())
                .contains("UTF-8");
    }
}
