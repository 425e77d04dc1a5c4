package dev.heartwood.server;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Verb;
import dev.heartwood.embedding.Embedder;
import dev.heartwood.embedding.Vectors;
import dev.heartwood.problem.Require;
import dev.heartwood.search.SearchIndex;
import dev.heartwood.search.Selection;
import dev.heartwood.store.TenantId;
import dev.heartwood.store.Transactions;
import dev.heartwood.tenant.Tenants;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** Moves every tenant to the model that this node is set to use. What is stored is its only state, so it can stop anywhere. */
@Singleton
public class Reembedding {
    private static final int BYTES_A_STEP = 32 * Require.KIB;

    private final Transactions transactions;
    private final Tenants tenants;
    private final SearchIndex index;
    private final Vectors vectors;
    private final Embedder embedder;

    public record Reembedded(
            @Schema(description = "The id under which this node stores vectors.")
            String model,

            @Schema(description = "Served memories that still lack this model's vectors. Call again until it is 0.")
            long left,

            @Schema(
                    description =
                            "Versions whose vectors of other models were deleted, which happens once none is left.")
            long dropped) {}

    @Inject
    Reembedding(Transactions transactions, Tenants tenants, SearchIndex index, Vectors vectors, Embedder embedder) {
        this.transactions = transactions;
        this.tenants = tenants;
        this.index = index;
        this.vectors = vectors;
        this.embedder = embedder;
    }

    public Reembedded step(Caller operator) {
        Access.require(operator, Verb.OPERATE);
        List<TenantId> all = tenants.all();
        long left = 0;
        for (TenantId tenant : all) {
            // Only the first tenant that has any left is worked on.
            if (left == 0) {
                embedSome(tenant);
            }
            left += transactions.call(
                    tenant,
                    tx -> index.search(tx, snapshot -> snapshot.count(Selection.SERVED.and(Selection.UNEMBEDDED))));
        }
        long dropped = left > 0
                ? 0
                : all.stream()
                        .mapToLong(tenant -> transactions.call(tenant, vectors::dropOtherModels))
                        .sum();
        return new Reembedded(embedder.modelId(), left, dropped);
    }

    /** Returns whether any served memory is left. Held ones are embedded in the background, and at the latest on approval. */
    boolean embedSome(TenantId tenant) {
        return transactions.call(tenant, tx -> index.embed(tx, Selection.SERVED, Require.MIB, BYTES_A_STEP));
    }
}
