package dev.heartwood.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.heartwood.json.Json;
import dev.heartwood.seal.Sealer;
import dev.heartwood.seal.Secrets;
import dev.heartwood.seal.TenantKeys;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.UnaryOperator;
import org.eclipse.microprofile.config.Config;

/** Keeps tenants' keys under the master key. */
@Singleton
public class Keyring {
    private final Sealer master;
    private final String masterFingerprint;
    private final Cache<TenantId, Opened> opened =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    private record Opened(int generation, TenantKeys keys) {}

    @Inject
    Keyring(Config config) {
        try {
            byte[] key = decode(Settings.required(config, "heartwood.master.key"));
            master = new Sealer(
                    key,
                    config.getOptionalValue("heartwood.previous.master.key", String.class)
                            .map(Keyring::decode));
            masterFingerprint = HexFormat.of().formatHex(Secrets.sha256(key), 0, 8);
        } catch (IllegalArgumentException e) {
            throw new CannotStart(
                    "HEARTWOOD_MASTER_KEY, and HEARTWOOD_PREVIOUS_MASTER_KEY if it is set, must be 32 random bytes in Base64.");
        }
    }

    /** The first 64 bits of the master key's SHA-256. */
    public String masterFingerprint() {
        return masterFingerprint;
    }

    /** Stores the tenant's keys as {@code change} leaves them, under the present master key. Later transactions use them. */
    public void change(Tx tx, UnaryOperator<TenantKeys.Material> change) {
        // Once they are loaded, this transaction cannot put keys in the cache that it may yet roll back.
        tx.keys();
        tx.chain().lock();
        tx.execute(Sql.of(
                "update tenant_key set material = ?, generation = generation + 1 where tenant_id = ?",
                seal(tx, change.apply(load(tx))),
                tx.tenant()));
    }

    /** The keys are at least as new as {@code generation}. */
    TenantKeys of(Tx tx, int generation) {
        Opened known = opened.getIfPresent(tx.tenant());
        if (known == null || known.generation() != generation) {
            known = new Opened(generation, new TenantKeys(load(tx)));
            opened.put(tx.tenant(), known);
        }
        return known.keys();
    }

    /** The keys are not cached here, because the transaction may yet roll back. */
    TenantKeys generate(Tx tx) {
        TenantKeys.Material material = TenantKeys.Material.generate();
        tx.execute(Sql.of(
                "insert into tenant_key (tenant_id, material, public_key) values (?, ?, ?)",
                tx.tenant(),
                seal(tx, material),
                material.verifying()));
        return new TenantKeys(material);
    }

    private TenantKeys.Material load(Tx tx) {
        byte[] envelope = tx.values(
                        byte[].class, Sql.of("select material from tenant_key where tenant_id = ?", tx.tenant()))
                .get(0);
        return Json.read(master.open(context(tx.tenant()), envelope), TenantKeys.Material.class);
    }

    private byte[] seal(Tx tx, TenantKeys.Material material) {
        return master.seal(context(tx.tenant()), Json.bytes(material));
    }

    private static byte[] decode(String key) {
        return Base64.getDecoder().decode(key.strip());
    }

    private static String context(TenantId tenant) {
        return "tenant keys " + tenant.value();
    }
}
