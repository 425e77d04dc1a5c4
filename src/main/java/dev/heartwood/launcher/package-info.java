/**
 * Runs Heartwood on one machine: a data folder, an embedded PostgreSQL, Payara Micro and the first keys. May use
 * {@code client}.
 */
@NullMarked
package dev.heartwood.launcher;

import org.jspecify.annotations.NullMarked;
