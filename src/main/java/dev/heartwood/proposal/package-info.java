/**
 * Owns what one principal proposes and another ratifies: steps up the ladder, claim edges and workarea edges.
 * May use {@code workarea} and what that uses.
 */
@NullMarked
package dev.heartwood.proposal;

import org.jspecify.annotations.NullMarked;
