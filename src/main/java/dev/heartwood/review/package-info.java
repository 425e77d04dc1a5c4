/**
 * Owns the gate: the queue of held versions, serving them to reviewers, their verdicts, expiry and reopening.
 * May use {@code recall}, {@code dataset}, {@code evaluation} and what those use.
 */
@NullMarked
package dev.heartwood.review;

import org.jspecify.annotations.NullMarked;
