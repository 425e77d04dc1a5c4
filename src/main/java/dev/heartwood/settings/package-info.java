/**
 * Owns a tenant's settings, and the webhook that they configure, which calls only hosts that the operator lists.
 * May use {@code audit} and what that uses, and {@code outbound}.
 */
@NullMarked
package dev.heartwood.settings;

import org.jspecify.annotations.NullMarked;
