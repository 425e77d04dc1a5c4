/**
 * Owns each tenant's gapless hash chain of events. May use {@code json} and {@code seal}.
 */
@NullMarked
package dev.heartwood.journal;

import org.jspecify.annotations.NullMarked;
