/**
 * Owns the promise that a repeated request acts once. May use {@code store} and what that uses.
 */
@NullMarked
package dev.heartwood.idempotency;

import org.jspecify.annotations.NullMarked;
