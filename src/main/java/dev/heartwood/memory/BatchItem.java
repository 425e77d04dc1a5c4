package dev.heartwood.memory;

import dev.heartwood.idempotency.IdempotencyKey;
import java.util.Optional;

public record BatchItem(Submission submission, Optional<IdempotencyKey> idempotencyKey) {}
