package dev.heartwood.workarea;

import dev.heartwood.access.WorkareaId;
import java.time.Instant;
import java.util.Optional;

public record Workarea(
        WorkareaId workareaId,
        String name,
        Optional<WorkareaId> parentId,
        Rung status,
        Policy policy,
        OwnPolicy ownPolicy,
        Instant createdAt) {}
