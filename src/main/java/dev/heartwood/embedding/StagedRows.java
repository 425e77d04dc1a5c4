package dev.heartwood.embedding;

import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.DatasetRows;
import dev.heartwood.memory.Version;
import dev.heartwood.memory.Versions;
import dev.heartwood.problem.Require;
import dev.heartwood.store.TenantId;
import dev.heartwood.store.Transactions;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Optional;

/** The rows of an import are embedded before its review, but the model may have changed since. */
@Singleton
public class StagedRows {
    private static final int ROWS_A_STEP = 64;
    private static final int BYTES_A_STEP = 32 * Require.KIB;

    private final Transactions transactions;
    private final Vectors vectors;

    @Inject
    StagedRows(Transactions transactions, Vectors vectors) {
        this.transactions = transactions;
        this.vectors = vectors;
    }

    /** Embeds those that lack this model's vectors. Each step commits, so a second try goes on from where one stopped. */
    public void embed(TenantId tenant, ArtifactId manifest) {
        Optional<Long> next = Optional.of(0L);
        while (next.isPresent()) {
            long after = next.get();
            next = transactions.call(tenant, tx -> {
                Versions.Run rows = DatasetRows.after(tx, manifest, after, vectors.lacking(), ROWS_A_STEP)
                        .within(BYTES_A_STEP);
                vectors.ensure(
                        tx, rows.versions().stream().map(Version::artifactId).toList());
                return rows.more() ? Optional.of(rows.last().position()) : Optional.empty();
            });
        }
    }
}
