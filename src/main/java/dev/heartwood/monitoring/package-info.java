/**
 * Owns what a node tells its operators: health checks, metrics and the request log. None of it holds a user's text.
 * May use {@code server}, {@code http} and what those use.
 */
@NullMarked
package dev.heartwood.monitoring;

import org.jspecify.annotations.NullMarked;
