/**
 * Owns the feedback loop's rules and records, as OMK defines them, and the two seams through which a host stores them.
 * May use {@code access}, {@code json} and {@code problem}.
 */
@NullMarked
package dev.heartwood.observation;

import org.jspecify.annotations.NullMarked;
