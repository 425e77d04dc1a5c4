/**
 * Owns the embedding model, built in or the operator's own, and the sealed vectors of each version.
 * May use {@code memory} and what that uses, and {@code outbound}.
 */
@NullMarked
package dev.heartwood.embedding;

import org.jspecify.annotations.NullMarked;
