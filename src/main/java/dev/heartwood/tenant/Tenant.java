package dev.heartwood.tenant;

import dev.heartwood.access.WorkareaId;
import dev.heartwood.store.TenantId;
import java.time.Instant;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A tenant. `token` is the key of its first admin, a person called `admin`, and is shown once.")
public record Tenant(
        TenantId tenantId, String name, WorkareaId rootWorkareaId, Instant createdAt, Optional<String> token) {}
