package dev.heartwood.sso;

import dev.heartwood.store.TenantId;
import java.time.Instant;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "Lets a tenant bind an issuer's people, or only the members of one group. It grants nothing.")
public record Assignment(
        AssignmentId assignmentId,
        TenantId tenantId,
        String issuer,
        Optional<String> group,
        Instant createdAt,
        Optional<Instant> liftedAt) {}
