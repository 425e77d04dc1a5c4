/**
 * Owns formal samples, the drafts that become them, and the checks among them, with what an approval would do to those. May
 * use {@code triage}, {@code recall} and what they use.
 */
@NullMarked
package dev.heartwood.evaluation;

import org.jspecify.annotations.NullMarked;
