/**
 * Owns the journal as people read it: the events tail, signed checkpoints, and exports. May use {@code proposal},
 * {@code attachment} and what those use.
 */
@NullMarked
package dev.heartwood.audit;

import org.jspecify.annotations.NullMarked;
