/**
 * Owns how values are written as JSON and how untrusted JSON becomes values, for transports and storage alike. It uses
 * Jackson because JSON-B cannot say which field was wrong. May use {@code problem}.
 */
@NullMarked
package dev.heartwood.json;

import org.jspecify.annotations.NullMarked;
