package dev.heartwood.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.heartwood.client.LocalFailure;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SkosFuzzTest extends FileReaderTest {
    @Test
    void turtle() {
        fuzz("a.ttl", SkosFuzzTest::readSkos, """
                @prefix s: <http://www.w3.org/2004/02/skos/core#> .
                @prefix : <urn:sea:> .
                :ferry a s:Concept; s:prefLabel "Fähre"@de, "Ferry"; s:broader :boat; s:definition "It crosses."; s:exactMatch <urn:f> .
                :boat s:prefLabel "Boat"; s:notation "b"^^<urn:heartwood:name>; s:note ( 1 [ s:note 2.5 ] ) .
                """);
    }

    @Test
    void nTriples() {
        fuzz("a.nt", SkosFuzzTest::readSkos, """
                <urn:a> <http://www.w3.org/2004/02/skos/core#prefLabel> "A"@en .
                <urn:a> <http://www.w3.org/2004/02/skos/core#broader> _:b .
                <urn:a> <urn:n> "1"^^<urn:t> .
                """);
    }

    @Test
    void rdfXml() {
        // JDK 17 prints a stack trace of its own when a file ends within its DTD, before it reports that as usual.
        PrintStream errors = System.err;
        System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        try {
            fuzz("a.rdf", SkosFuzzTest::readSkos, """
                <?xml version="1.0" encoding="UTF-8"?>
                <!DOCTYPE r:RDF [<!ENTITY sea "urn:sea:">]>
                <r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://www.w3.org/2004/02/skos/core#" xml:base="urn:/b/">
                <s:Concept r:about="&sea;a"><s:prefLabel xml:lang="en">A</s:prefLabel><s:broader r:resource="b"/></s:Concept>
                </r:RDF>
                """);
        } finally {
            System.setErr(errors);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"( . ", "[ <urn:p> ", "( ", "<< "})
    void turtleThatNeverEndsIsRefused(String opening) throws IOException {
        Path file = Files.writeString(folder.resolve("a.ttl"), "<urn:a> <urn:p> " + opening.repeat(50_000) + " ");
        assertThatThrownBy(() -> assertTimeoutPreemptively(PATIENCE, () -> readSkos(file)))
                .isInstanceOf(LocalFailure.class);
    }

    private static void readSkos(Path file) throws IOException {
        SkosReader skos = new SkosReader(file, "en");
        assertThat(skos.terms()).isNotEmpty();
        assertThat(skos.mappings()).allMatch(mapping -> mapping.hasNonNull("subject"));
        assertThat(skos.remarks()).allMatch(remark -> remark.startsWith("Not imported"));
    }
}
