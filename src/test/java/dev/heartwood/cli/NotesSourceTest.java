package dev.heartwood.cli;

import static dev.heartwood.testing.Client.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NotesSourceTest extends DryRuns {
    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void aNoteIsSplitAtItsOwnHeadings(String lineEnd) throws IOException {
        JsonNode rows = rows(file("CLAUDE.md", """
                \uFEFF---
                tags: [build]
                owner: {team: no}
                ---
                Be brief.
                # Project
                ## *Build*
                ```sh
                # not a heading
                ```
                > # nor this

                Style
                -----
                Use tabs.
                """.replace("\n", lineEnd)), "--kind steering");

        assertThat(each(rows, "/text"))
                .containsExactly(
                        "Be brief.",
                        "# Project\n\n## *Build*\n\n```sh\n# not a heading\n```\n> # nor this",
                        "# Project\n\nStyle\n-----\n\nUse tabs.");
        assertThat(each(rows, "/kind")).containsOnly("steering");
        assertThat(each(rows, "/tags/0")).containsOnly("build");
        assertThat(rows.at("/1/metadata"))
                .isEqualTo(
                        json(
                                "{'tags': ['build'], 'owner': {'team': 'no'}, 'file': 'CLAUDE.md', 'heading': 'Project > Build'}"));
    }

    @Test
    void nothingOutsideTheFolderIsRead() throws IOException {
        Path outside = file("outside/secret.md", "Secret.");
        file("notes/b.md", "See @../outside/secret.md\n\n# Empty\n");
        file("notes/a/c.MD", "Nested.");
        file("notes/.trash/d.md", "Deleted.");
        file("notes/e.png", "");
        Files.createSymbolicLink(folder.resolve("notes/link.md"), outside);
        Files.createSymbolicLink(folder.resolve("notes/linked"), outside.getParent());

        JsonNode answer = read(folder.resolve("notes"));

        assertThat(each(answer.path("rows"), "/text")).containsExactly("Nested.", "See @../outside/secret.md");
        assertThat(each(answer.path("rows"), "/metadata/file")).containsExactly("a/c.MD", "b.md");
        assertThat(answer.path("notes").toString())
                .contains(
                        "not followed (link.md; linked)",
                        "not followed (b.md, line 1)",
                        "(b.md, line 3)",
                        "(.trash)",
                        "(e.png)");
    }

    @Test
    void anUnreadableNoteIsRefusedAndTheOthersAreRead() throws IOException {
        file("notes/a.md", "Fine.");
        Files.write(folder.resolve("notes/b.md"), "Café".getBytes("windows-1252"));
        file("notes/c.md", "x".repeat(17 * 1024 * 1024));
        file("notes/d.md", "---\na: 1\n---\n\n# Long\n" + "x".repeat(1024 * 1024));

        JsonNode answer = read(folder.resolve("notes"));

        assertThat(each(answer.path("rows"), "/text")).containsExactly("Fine.");
        assertThat(each(answer.path("refused"), "/file")).containsExactly("b.md", "c.md", "d.md");
        assertThat(answer.at("/refused/2/line").asInt()).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"globs: *.ts", "a: &a [*a]", "when: this: that"})
    void frontMatterThatIsNotPlainYamlIsKeptAsText(String yaml) throws IOException {
        assertThat(each(rows(file("a.md", "---\n" + yaml + "\n---\nText.")), "/metadata/front_matter"))
                .containsExactly(yaml);
    }

    @Test
    void proseBetweenRulesIsNotFrontMatter() throws IOException {
        assertThat(each(rows(file("a.md", "---\n\nFirst.\n\n---\nSecond.")), "/text"))
                .containsExactly("---\n\nFirst.\n\n---\nSecond.");
    }

    @Test
    void notesOfSeveralUsersAreNotMerged() throws IOException {
        file("notes/a.md", "---\nuser: ann\n---\nA.");
        file("notes/b.md", "---\nuser: bo\n---\nB.");
        assertThat(failure(folder.resolve("notes"))).contains("--per-user");
    }
}
