/**
 * Owns the rotation of the master key and of tenants' wrapping keys, after which old copies of the database can no longer
 * be read with the keys in use. May use {@code tenant} and what that uses.
 */
@NullMarked
package dev.heartwood.rotation;

import org.jspecify.annotations.NullMarked;
