/**
 * Owns imports: taking in a source's rows, working out which are new, and making the one manifest that is reviewed for them
 * all. May use {@code embedding}, {@code workarea} and what those use.
 */
@NullMarked
package dev.heartwood.dataset;

import org.jspecify.annotations.NullMarked;
