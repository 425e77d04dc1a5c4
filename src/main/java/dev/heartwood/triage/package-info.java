/**
 * Owns what people do with shared observations: the inbox, a verdict, and the correction that follows. May use
 * {@code observation}, {@code memory}, {@code recall}, {@code embedding} and what they use.
 */
@NullMarked
package dev.heartwood.triage;

import org.jspecify.annotations.NullMarked;
