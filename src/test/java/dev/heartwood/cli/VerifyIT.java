package dev.heartwood.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Company;
import dev.heartwood.testing.ServerTest;
import dev.heartwood.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerifyIT extends ServerTest {
    @TempDir
    Path folder;

    private Shell shell;
    private Path key;

    @BeforeEach
    void keepTheKey() throws IOException {
        shell = new Shell(folder);
        shell.useKeys(anonymous.url(), agent, admin, operator);
        key = Files.writeString(folder.resolve("key.pem"), shell.ok("audit key"));
        admin.post("/v2/memories/" + company.fact("Erased.") + "/erase", "{}").ok();
        company.fact("The ferry is blue.");
    }

    @Test
    void changingRemovingOrMovingAnyLineFailsAndNamesThePlace() throws IOException {
        List<String> lines = admin.lines(admin.export("{'kind': 'evidence'}"));
        assertThat(verify(lines, "").status()).isZero();

        for (int at = 1; at < lines.size() - 1; at++) {
            List<String> changed = new ArrayList<>(lines);
            changed.set(at, lines.get(at).replaceFirst("(tenant_id|subject_id|workarea_id)", "$1x"));
            List<String> removed = new ArrayList<>(lines);
            removed.remove(at);
            List<String> moved = new ArrayList<>(lines);
            Collections.swap(moved, at, at + 1);
            for (List<String> tampered : List.of(changed, removed, moved)) {
                Shell.Result result = verify(tampered, "");
                assertThat(result.status()).isEqualTo(1);
                assertThat(result.err()).contains("at line " + (at + 1) + ":");
            }
            JsonNode line = Client.json(lines.get(at));
            if (line.path("type").asText().equals("event")) {
                assertThat(verify(changed, "").err()).contains("event " + line.path("seq") + " does not match");
            }
        }
        assertThat(verify(lines.subList(0, lines.size() - 1), "").err()).contains("without its signature");
    }

    @Test
    void anotherTenantsKeyVerifiesNothing() throws IOException {
        List<String> lines = admin.lines(admin.export("{'kind': 'memories'}"));
        Files.writeString(
                key,
                new Company(operator)
                        .admin
                        .get("/v2/signing-key")
                        .ok()
                        .path("public_key")
                        .asText());

        assertThat(verify(lines, "").err()).contains("not signed by this key");
    }

    @Test
    void aKeptCheckpointShowsThatTheDatabasesOwnerRewroteHistory() throws IOException {
        String kept = " --checkpoint "
                + Files.writeString(folder.resolve("kept.json"), shell.ok("audit checkpoint --as owner"));
        assertThat(verify(admin.lines(admin.export("{'kind': 'chain'}")), kept).out())
                .contains("passes through your checkpoint");

        TestDatabase.sql("""
                do $$ declare previous text := repeat('0', 64); n bigint; begin
                  perform from journal_head where tenant_id = '%1$s' for update;
                  update journal_entry set entry = replace(entry, 'agent', 'human') where tenant_id = '%1$s';
                  for n in select seq from journal_entry where tenant_id = '%1$s' order by seq loop
                    update journal_entry set hash = encode(sha256(convert_to(previous || entry, 'UTF8')), 'hex')
                    where tenant_id = '%1$s' and seq = n returning hash into previous;
                  end loop;
                  update journal_head set hash = previous where tenant_id = '%1$s';
                  delete from journal_checkpoint where tenant_id = '%1$s';
                end $$
                """.formatted(company.id));

        Shell.Result result = verify(admin.lines(admin.export("{'kind': 'chain'}")), kept);
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("is not the one in your checkpoint");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void filesAsWindowsSavesThemVerifyAlike(String encoding) throws IOException {
        Map<String, String> files =
                Map.of("key.pem", Files.readString(key), "kept.json", shell.ok("audit checkpoint --as owner"));
        for (Map.Entry<String, String> file : files.entrySet()) {
            saveAs(encoding, file.getKey(), file.getValue());
        }
        saveAs(encoding, "bundle", String.join("\n", admin.lines(admin.export("{'kind': 'evidence'}"))) + "\n\n");

        shell.ok("audit verify " + folder.resolve("bundle") + " --key " + key + " --checkpoint "
                + folder.resolve("kept.json"));
    }

    private void saveAs(String encoding, String name, String text) throws IOException {
        Files.write(folder.resolve(name), ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(encoding));
    }

    private Shell.Result verify(List<String> lines, String options) throws IOException {
        return shell.run("audit verify " + Files.write(folder.resolve("bundle"), lines) + " --key " + key + options);
    }
}
