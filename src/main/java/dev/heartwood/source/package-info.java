/**
 * Reads the files that people bring, a row at a time, as submissions. It runs in the command line and needs no server.
 * May use {@code client}.
 */
@NullMarked
package dev.heartwood.source;

import org.jspecify.annotations.NullMarked;
