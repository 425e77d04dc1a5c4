package dev.heartwood.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.testing.ServerTest;
import dev.heartwood.testing.TestDatabase;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StagedRowsIT extends ServerTest {
    /** The first of two approvals leaves the rows staged, where the background cannot have embedded them instead. */
    @Test
    void anImportThatWasEmbeddedByAnotherModelIsEmbeddedAgainBeforeItsApproval() {
        company.policy(company.main, "{'approvals': 2}");
        String id = company.imported(
                "timetable",
                IntStream.range(0, 70)
                        .mapToObj(i -> Map.of("text", "Ferry " + i + " is blue."))
                        .toList());
        String ours = "tenant_id = '" + company.id + "'";
        TestDatabase.sql("update memory_vector set model = 'earlier' where " + ours);

        assertThat(reviewer.judge(company.serve(id), "approve").path("state").asText())
                .isEqualTo("held");

        assertThat(TestDatabase.sql("select id from memory_vector where model <> 'earlier' and " + ours))
                .hasSize(70);
    }
}
