/**
 * Owns the operator's work: claiming a new server and founding tenants. May use {@code workarea} and what that uses.
 */
@NullMarked
package dev.heartwood.tenant;

import org.jspecify.annotations.NullMarked;
