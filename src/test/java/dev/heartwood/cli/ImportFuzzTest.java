package dev.heartwood.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.heartwood.client.LocalFailure;
import dev.heartwood.json.Untrusted;
import dev.heartwood.memory.Submission;
import dev.heartwood.source.Report;
import dev.heartwood.source.Source;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;

class ImportFuzzTest extends FileReaderTest {
    @Test
    void tables() {
        fuzz(
                "a.csv",
                ImportFuzzTest::importRows,
                """
                id,text,tags,user,metadata,kind
                1,"A ferry, ""blue""
                and old.",a;b,ann,"{""n"": 1.5}",memory
                2,A raft.,"['x', 'y']",bo,,steering
                Total,,,,,
                """,
                "sep=;\r\nFacts\r\n\r\nMemory;Claim Key;Speaker\r\nA ferry.;f;Ann\r\n",
                "text\tthread\nA ferry.\tt\n");
    }

    @Test
    void times() {
        fuzz(
                "a.tsv",
                file -> {
                    Files.write(
                            file, ("text\tdate\nA.\t" + new String(Files.readAllBytes(file), UTF_8)).getBytes(UTF_8));
                    importRows(file);
                },
                "2026-01-31T09:00:00.123+01:00",
                "Sat, 31st Sept 26 at 9:05 p.m. UTC",
                "31/01/2026 09:00",
                "January 31, 2026",
                "1769850000.5",
                "1.7e12",
                "2026年1月31日");
    }

    @Test
    void json() {
        fuzz("a.json", ImportFuzzTest::importRows, """
                {"next": "p", "results": [
                {"id": "1", "memory": "Likes tea", "user_id": "ann", "categories": ["food"], "metadata": {"n": 1, "m": "x"}},
                {"id": "2", "memory": "Has a cat", "created_at": "2026-07-20T01:30:36Z", "score": 5}]}
                """, "// facts\n[{\"text\": \"a\", \"n\": 15}, \"b\",]");
    }

    @Test
    void jsonLines() {
        fuzz("a.jsonl", ImportFuzzTest::importRows, """
                {"text": "a", "claim_key": "k", "tags": "x,y", "valid_from": "2026-01-01", "valid_until": "2027-01-01", "n": 1}
                {"items": [{"content": "b", "speaker": "Ann", "user": "ann"}]}
                "c"
                """);
    }

    @Test
    void graphs() {
        fuzz("memory.json", ImportFuzzTest::importRows, """
                {"type":"entity","name":"Ann","entityType":"person","observations":["Likes tea","Has a cat"],"age":3}
                {"type":"relation","from":"Ann","to":"Acme","relationType":"works_at"}
                """);
    }

    @Test
    void exports() {
        fuzz("export.jsonl", ImportFuzzTest::importRows, """
                {"type":"header","format":1,"export_id":"e","kind":"memories","workarea_id":"r"}
                {"type":"workarea","workarea_id":"r","name":"root"}
                {"type":"workarea","workarea_id":"p","parent_id":"r","name":"ann","policy":{"private":true}}
                {"type":"memory","artifact_id":"1","workarea_id":"p","state":"held","kind":"memory","claim_key":"a","text":"A","tags":["t"],"metadata":{"n":1},"thread":"t"}
                {"type":"memory","artifact_id":"2","workarea_id":"r","state":"promoted","kind":"derived_fact","claim_key":"b","text":"B","tags":["t"],"derives_from":["1"],"occurred_at":"2026-01-01T00:00:00Z"}
                {"type":"end"}
                """);
    }

    @Test
    void notes() {
        fuzz("a.md", ImportFuzzTest::importRows, """
                Be brief. See @docs/a.md
                # A *project* [page](b)
                > # quoted
                - one
                ```
                # code
                ```
                Style
                -----
                Use tabs.
                """);
    }

    @Test
    void frontMatter() {
        fuzz("a.md", ImportFuzzTest::importRows, """
                ---
                tags: [build, "x"]
                user: ann
                owner: {team: &t no, size: 12, again: *t}
                steps:
                  - 1.5
                  - |
                    two
                ---
                Text.
                """);
    }

    /** Each would take the product of two lengths, in time or in memory. */
    @Test
    void whatIsLongIsNotCopiedForEachOfMany() throws IOException {
        String large = "x".repeat(2_000_000);
        String sections = "## a\nb\n".repeat(20_000);
        assertThat(refusals("heading.md", "# " + large + "\n" + sections))
                .hasSize(20_000)
                .allMatch(reason -> reason.contains("heading"));
        assertThat(refusals("front.md", "---\na: " + large + "\n---\n" + sections))
                .singleElement()
                .asString()
                .contains("16 KiB");
        assertThat(refusals(
                        "aliases.md",
                        "---\na: &a " + "x".repeat(15_000) + "\nb: [" + "*a,".repeat(15_000) + "]\n---\n" + sections))
                .singleElement()
                .asString()
                .contains("16 KiB");
        assertThat(refusals(
                        "graph.json",
                        "{\"entityType\":\"t\",\"name\":\"" + large + "\",\"observations\":[" + "\"a\",".repeat(20_000)
                                + "]}"))
                .singleElement()
                .asString()
                .contains("16 KiB");
        assertThatThrownBy(() -> refusals("wide.csv", "text" + ",a".repeat(200_000)))
                .isInstanceOf(LocalFailure.class)
                .hasMessageContaining("columns");
    }

    private List<String> refusals(String name, String text) throws IOException {
        Path file = Files.writeString(folder.resolve(name), text);
        return assertTimeoutPreemptively(PATIENCE, () -> Source.open(file, new SourceOptions().chosen()))
                .report()
                .refused()
                .stream()
                .map(Report.RefusedRow::reason)
                .toList();
    }

    /** The server must take each row that the reader does not refuse. */
    private static void importRows(Path file) throws IOException {
        SourceOptions options = new SourceOptions();
        options.perUser = file.endsWith("a.json")
                && Files.size(file) % 2 == 0
                && new String(Files.readAllBytes(file), UTF_8).contains("user_id");
        options.mergeUsers = !options.perUser && !file.endsWith("export.jsonl");
        Source source = Source.open(file, options.chosen());
        source.read(row -> {
            byte[] request = ("{\"rows\":[" + row.submission() + "]}").getBytes(UTF_8);
            Untrusted.bind(
                    Uncheck.get(() -> Untrusted.parse(new ByteArrayInputStream(request)))
                            .at("/rows/0"),
                    Submission.class);
        });
        assertThat(source.report().refused())
                .allMatch(row -> row.reason().length() < 5000 && !row.reason().contains("Exception"));
    }
}
