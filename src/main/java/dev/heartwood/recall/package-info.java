/**
 * Owns recall: what a caller's query may draw on, how it is ranked, and how the answer is cut to size.
 * May use {@code search} and what that uses.
 */
@NullMarked
package dev.heartwood.recall;

import org.jspecify.annotations.NullMarked;
