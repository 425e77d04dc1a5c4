package dev.heartwood.idempotency;

/** What a creating request gave, now or, if {@code replayed}, the first time. */
public record Answer<T>(T value, boolean replayed) {}
