package dev.heartwood.audit;

import dev.heartwood.store.TenantId;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description =
                "A signed head of a tenant's chain. Whoever keeps one can tell if history before it was rewritten.")
public record Checkpoint(
        TenantId tenantId,
        long seq,
        String hash,

        @Schema(description = "Ed25519, in Base64, of `heartwood checkpoint 1 <tenant_id> <seq> <hash>`.")
        String signature) {}
