package dev.heartwood.idempotency;

import java.util.function.Function;

/**
 * How one kind of answer is remembered. A receipt holds ids where the answer holds text or a token, so a replay can
 * show neither what was erased nor what was to be shown once.
 */
public record Replay<T, R>(String operation, Class<R> receiptType, Function<T, R> receipt, Function<R, T> answer) {}
