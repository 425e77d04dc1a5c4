package dev.heartwood.cli;

import static dev.heartwood.testing.Client.json;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableSourceTest extends DryRuns {
    private static final String CLEAN = "id,text,tags,date,source_url\n7,\"Café, then\nferry\",a|b,2026-01-31,x\n";
    private static final JsonNode ROWS = json("""
            [{"text": "Café, then\\nferry", "tags": ["a", "b"], "occurred_at": "2026-01-31T00:00:00Z",
              "metadata": {"id": "7", "source_url": "x"}}]""");

    @ParameterizedTest
    @ValueSource(
            strings = {
                CLEAN,
                "ID;Text;Tags;Date;Source URL\r\n7;\"Café, then\r\nferry\";\"a; b\";31.01.2026;x\r\n;;;;\r\n",
                "sep=;\nid;text;tags;date;source_url\n\n7;\"Café, then\nferry\";a,b;31 Jan 2026;x",
                "Notes\n\n" + CLEAN + "Total,,1,,\n",
                "```csv\n" + CLEAN + "```\n",
                "Description,Ferry facts\nDate,2026-02-01\n" + CLEAN,
                "id, text, tags, date, source_url,\n7, \"Café, then\nferry\", \"['a', 'b']\", 1/31/26, x,\n",
                "id\ttext\ttags\tdate\tsource_url\r7\t\"Café, then\rferry\"\ta,b\tJanuary 31, 2026\tx\r",
                CLEAN + "id,text,tags,date,source_url\n"
            })
    void tablesAsPeopleSaveThemGiveTheSameRows(String table) throws IOException {
        assertThat(rows(file("facts.csv", table))).isEqualTo(ROWS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
    void aByteOrderMarkNamesTheEncoding(String encoding) throws IOException {
        assertThat(rows(Files.write(folder.resolve("facts.csv"), ("\uFEFF" + CLEAN).getBytes(encoding))))
                .isEqualTo(ROWS);
    }

    @Test
    void otherEncodingsMustBeNamed() throws IOException {
        Path windows = Files.write(folder.resolve("windows.csv"), CLEAN.getBytes("windows-1252"));
        assertThat(failure(windows)).contains("line 2", "--encoding");
        assertThat(rows(windows, "--encoding windows-1252")).isEqualTo(ROWS);
        Path unmarked = Files.write(folder.resolve("unmarked.csv"), "text\nA ferry.\n".getBytes(UTF_16LE));
        assertThat(failure(unmarked)).contains("--encoding UTF-16LE");
    }

    @Test
    void eachBadRowIsReportedByItsFirstLineAndTheRestAreRead() throws IOException {
        JsonNode answer = read(file("facts.csv", """
                id,text,date
                1,"Two
                lines",2026-01-01
                2,,2026-01-01

                3,One, too many,2026-01-01
                4,Late,soon
                1,Again,
                5,Short
                6,Nul\0,
                """ + "7," + "x".repeat(1024 * 1024 + 1) + ",\n"));

        assertThat(each(answer.path("rows"), "/text")).containsExactly("Two\nlines", "Short");
        assertThat(each(answer.path("refused"), "/line")).containsExactly("4", "6", "7", "8", "10", "11");
        assertThat(answer.path("refused").toString())
                .contains("empty", "4 cells", "soon", "same id as line 2", "NUL", "1 MiB");
        assertThat(answer.path("notes").toString()).contains("fewer cells", "(line 9)");
    }

    @Test
    void aStrayQuoteStopsTheImportUnlessQuotesAreText() throws IOException {
        Path table = file("facts.tsv", "text\tid\nFine\t1\n\"Go\" she said\t2\n");
        assertThat(failure(table)).contains("line 3", "--no-quotes");
        assertThat(each(rows(table, "--no-quotes"), "/text")).containsExactly("Fine", "\"Go\" she said");
    }

    @Test
    void theTextColumnIsNeverGuessed() throws IOException {
        Path faq = file("faq.csv", "Question,Answer,Type\nWhen?,At noon.,text\n");
        assertThat(failure(faq)).contains("--text-column");
        assertThat(failure(faq, "--text-column answer --text-column why")).contains("\"why\"");
        assertThat(each(rows(faq, "--text-column question --text-column answer"), "/text"))
                .containsExactly("When?\n\nAt noon.");
        assertThat(failure(file("two.csv", "text,content\na,b\n"))).contains("\"text\", \"content\"", "--text-column");
        assertThat(rows(file("notes.csv", "notes,text\na,b\n")))
                .isEqualTo(json("[{'text': 'b', 'metadata': {'notes': 'a'}}]"));
    }

    @Test
    void aSingleColumnKeepsItsCommas() throws IOException {
        assertThat(each(rows(file("list.csv", "text\nFirst, second; third\nnote\n")), "/text"))
                .containsExactly("First, second; third", "note");
    }

    @Test
    void dayAndMonthAreSettledByTheOptionOrByAnotherDate() throws IOException {
        Path ambiguous = file("a.csv", "text,date\na,01/02/2026\n");
        assertThat(failure(ambiguous)).contains("01/02/2026", "line 2", "--date-order");
        assertThat(each(rows(ambiguous, "--date-order dmy"), "/occurred_at")).containsExactly("2026-02-01T00:00:00Z");
        assertThat(each(rows(file("b.csv", "text,date\na,01/02/2026\nb,01/13/2026\n")), "/occurred_at"))
                .containsExactly("2026-01-02T00:00:00Z", "2026-01-13T00:00:00Z");
        assertThat(failure(file("c.csv", "text,date\na,01/02/2026\nb,01/13/2026\nc,13/01/2026\n")))
                .contains("both ways");
        assertThat(rows(ambiguous, "--metadata-column date")
                        .at("/0/metadata/date")
                        .asText())
                .isEqualTo("01/02/2026");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026-09-30T15:04:05.25-07:00      | 2026-09-30T22:04:05.250Z
            2026-09-30 15:04:05+0100          | 2026-09-30T14:04:05Z
            2026/9/30 15:04                   | 2026-09-30T13:04:00Z
            9/30/2026 3:04 PM                 | 2026-09-30T13:04:00Z
            Wed, 30 Sep 2026 15:04:05 GMT     | 2026-09-30T15:04:05Z
            Sept. 30th, 2026                  | 2026-09-29T22:00:00Z
            30-Sep-26                         | 2026-09-29T22:00:00Z
            20260930                          | 2026-09-29T22:00:00Z
            1790780645                        | 2026-09-30T15:04:05Z
            1790780645000                     | 2026-09-30T15:04:05Z
            """)
    void datesAreReadInTheirUsualSpellings(String spelled, String meant) throws IOException {
        assertThat(each(
                        rows(file("a.tsv", "text\tcreated_at\na\t" + spelled), "--time-zone Europe/Oslo"),
                        "/occurred_at"))
                .containsExactly(meant);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2026-02-30", "46000", "2026-01-01 25:00", "0000-01-01", "2026"})
    void whatIsNoDateIsRefused(String spelled) throws IOException {
        assertThat(each(read(file("a.csv", "text,date\na," + spelled)).path("refused"), "/line"))
                .containsExactly("2");
    }

    @Test
    void severalUsersAreMergedOnlyOnRequest() throws IOException {
        Path table = file("users.csv", "text,User ID\na,ann\nb,bo/b\nc,bo%2Fb\nd,\ne,ann\n");
        assertThat(failure(table)).contains("3 users", "--per-user", "--merge-users");
        assertThat(failure(table, "--metadata-column user_id")).contains("3 users");
        assertThat(failure(table, "--user-column usr")).contains("No row names a user");
        JsonNode apart = read(table, "--per-user").path("workareas");
        assertThat(each(apart, "/path")).containsExactly("ann", "bo%2Fb", "bo%252Fb", "(no user)");
        assertThat(each(apart, "/private")).containsOnly("true");
        assertThat(each(apart, "/rows")).containsExactly("2", "1", "1", "1");
        assertThat(each(rows(table, "--merge-users"), "/metadata/user_id"))
                .containsExactly("ann", "bo/b", "bo%2Fb", "", "ann");
        assertThat(failure(file("none.csv", CLEAN), "--per-user")).contains("--user-column");
    }

    @Test
    void anEmptyListHasNoRowsButAnEmptyFileIsAFailure() throws IOException {
        assertThat(rows(file("a.csv", "text\n"))).isEmpty();
        assertThat(rows(file("a.json", "{\"results\": []}"))).isEmpty();
        assertThat(failure(file("b.json", "\n"))).contains("is empty");
        assertThat(failure(folder.resolve("missing.csv"))).contains("no such file");
    }
}
