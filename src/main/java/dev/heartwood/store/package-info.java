/**
 * Owns the database: its schema, the tenant transaction that row security rests on, the tenants' keys, and paging.
 * May use {@code journal}, {@code seal}, {@code json} and {@code problem}.
 */
@NullMarked
package dev.heartwood.store;

import org.jspecify.annotations.NullMarked;
