/**
 * Owns who is calling and what they may do where: roles, grants, denials, bans, rate limits, the one access decision, and
 * the keys that carry them. May use {@code idempotency}, {@code store} and what those use.
 */
@NullMarked
package dev.heartwood.access;

import org.jspecify.annotations.NullMarked;
