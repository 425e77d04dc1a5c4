/**
 * Owns claims and their versions: admission, who may see which, their approvals, and every change of their state.
 * May use {@code scan}, {@code access} and what those use.
 */
@NullMarked
package dev.heartwood.memory;

import org.jspecify.annotations.NullMarked;
