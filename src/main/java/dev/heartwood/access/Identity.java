package dev.heartwood.access;

import dev.heartwood.store.TenantId;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "What the server knows of the caller. The operator has no tenant and no workareas.")
public record Identity(
        Optional<TenantId> tenantId,
        KeyId keyId,
        String principal,
        HeldBy heldBy,
        List<Role> roles,
        List<Grant> grants,
        List<WorkareaId> denials,
        Optional<WorkareaId> defaultWorkareaId,

        @Schema(description = "Present if the caller may read the root.")
        Optional<WorkareaId> rootWorkareaId,

        List<Scope> scopes,
        boolean recallOwnHeld) {}
