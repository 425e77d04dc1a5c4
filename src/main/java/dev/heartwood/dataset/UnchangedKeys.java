package dev.heartwood.dataset;

import dev.heartwood.memory.ArtifactId;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.util.List;

/** An unchanged row is not stored, so its key is kept while the import is open. A later batch cannot then use it again. */
final class UnchangedKeys {
    private UnchangedKeys() {}

    static List<String> among(Tx tx, ArtifactId dataset, List<String> keys) {
        return tx.values(
                String.class,
                Sql.of(
                        "select row_key from dataset_key where tenant_id = ? and dataset_id = ? and row_key = any((select ?::text[])::text[])",
                        tx.tenant(),
                        dataset,
                        keys));
    }

    static void add(Tx tx, ArtifactId dataset, List<String> keys) {
        tx.execute(Sql.of(
                "insert into dataset_key (tenant_id, dataset_id, row_key) select ?, ?, unnest(?::text[])",
                tx.tenant(),
                dataset,
                keys));
    }

    static void forget(Tx tx, List<ArtifactId> datasets) {
        tx.execute(Sql.of(
                "delete from dataset_key where tenant_id = ? and ?", tx.tenant(), Sql.anyId("dataset_id", datasets)));
    }
}
