/**
 * Owns the admission scan, which refuses secrets and points reviewers at suspicious text. It never approves anything.
 * May use {@code problem}.
 */
@NullMarked
package dev.heartwood.scan;

import org.jspecify.annotations.NullMarked;
