/**
 * Owns the typed refusals that every capability throws and every transport renders, and the checks that keep bad input
 * out of value types. Uses no other package.
 */
@NullMarked
package dev.heartwood.problem;

import org.jspecify.annotations.NullMarked;
