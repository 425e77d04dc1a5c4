/**
 * Owns claims as those who govern them see them: lineage, history, and demoting, restoring and moving them.
 * May use {@code proposal} and what that uses.
 */
@NullMarked
package dev.heartwood.claim;

import org.jspecify.annotations.NullMarked;
