package dev.heartwood.dataset;

import dev.heartwood.embedding.Vectors;
import dev.heartwood.memory.DatasetRows;
import dev.heartwood.memory.Lifecycle;
import dev.heartwood.memory.Version;
import dev.heartwood.memory.Versions;
import dev.heartwood.problem.Require;
import dev.heartwood.store.Sql;
import dev.heartwood.store.TenantId;
import dev.heartwood.store.Transactions;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;

/** The background's side of an import: from its sealing until its manifest is before reviewers. */
@Singleton
public class RowEmbedding {
    private static final int EMBEDDED_AT_A_TIME = 64;

    private final Transactions transactions;
    private final Vectors vectors;

    @Inject
    RowEmbedding(Transactions transactions, Vectors vectors) {
        this.transactions = transactions;
        this.vectors = vectors;
    }

    /** Embeds a few rows of an import that no other node is working on, and returns whether there was one. */
    public boolean embedSome(TenantId tenant) {
        return transactions.call(tenant, tx -> {
            List<ImportRow> waiting = tx.rows(
                    ImportRow.class,
                    Sql.of(
                            "select * from dataset where tenant_id = ? and stage = 'embedding' order by position limit 1 for no key update skip locked",
                            tenant));
            for (ImportRow dataset : waiting) {
                Versions.Run rows = DatasetRows.after(
                                tx, dataset.datasetId(), dataset.embeddedTo(), Sql.TRUE, EMBEDDED_AT_A_TIME)
                        .within(32 * Require.KIB);
                if (rows.versions().isEmpty()) {
                    dataset.enter(ImportRow.Stage.SUBMITTED);
                    Lifecycle.enqueue(tx, dataset.datasetId());
                } else {
                    vectors.ensure(
                            tx,
                            rows.versions().stream().map(Version::artifactId).toList());
                    dataset.embedded(rows);
                }
            }
            return !waiting.isEmpty();
        });
    }
}
