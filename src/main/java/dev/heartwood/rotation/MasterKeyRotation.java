package dev.heartwood.rotation;

import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Verb;
import dev.heartwood.store.Keyring;
import dev.heartwood.store.TenantId;
import dev.heartwood.store.Transactions;
import dev.heartwood.tenant.Tenants;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** Seals every tenant's keys with the master key that this node was started with. It can be run again at any time. */
@Singleton
public class MasterKeyRotation {
    private final Transactions transactions;
    private final Tenants tenants;
    private final Keyring keyring;

    public record MasterKey(
            int tenants,

            @Schema(description = "The first 16 hex digits of the SHA-256 of the key that now seals them all.")
            String fingerprint) {}

    @Inject
    MasterKeyRotation(Transactions transactions, Tenants tenants, Keyring keyring) {
        this.transactions = transactions;
        this.tenants = tenants;
        this.keyring = keyring;
    }

    /** The system tenant comes last. A node checks its keys at the start, so none starts without the previous key too soon. */
    public MasterKey rotate(Caller operator) {
        Access.require(operator, Verb.OPERATE);
        List<TenantId> all = tenants.all();
        Stream.concat(all.stream(), Stream.of(TenantId.SYSTEM))
                .forEach(tenant -> transactions.run(tenant, tx -> {
                    keyring.change(tx, UnaryOperator.identity());
                    tx.record(
                            operator.actor(),
                            "master_key.rotated",
                            tenant,
                            Map.of("fingerprint", keyring.masterFingerprint()));
                }));
        return new MasterKey(all.size(), keyring.masterFingerprint());
    }
}
