/**
 * How a node divides what it has little of, so that it refuses work that it cannot do and no tenant takes it all.
 * Uses {@code problem} alone.
 */
@NullMarked
package dev.heartwood.capacity;

import org.jspecify.annotations.NullMarked;
