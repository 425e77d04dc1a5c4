/**
 * Keeps observations in PostgreSQL, sealed and journalled. May use {@code memory} and {@code store} as well.
 */
@NullMarked
package dev.heartwood.observation.database;

import org.jspecify.annotations.NullMarked;
