/**
 * Owns simulations: starting them, their audiences, and ending them. {@code memory} decides who sees their versions.
 * May use {@code memory} and what that uses.
 */
@NullMarked
package dev.heartwood.simulation;

import org.jspecify.annotations.NullMarked;
