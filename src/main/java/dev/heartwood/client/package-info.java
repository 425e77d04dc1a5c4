/**
 * A small HTTP client of Heartwood, for the launcher, the command line and the benchmark. Uses nothing of the server's.
 */
@NullMarked
package dev.heartwood.client;

import org.jspecify.annotations.NullMarked;
