/**
 * Owns the workareas of a tenant: their tree, their inherited policies, the status ladder, and what a key can do in each.
 * May use {@code memory} and what that uses.
 */
@NullMarked
package dev.heartwood.workarea;

import org.jspecify.annotations.NullMarked;
