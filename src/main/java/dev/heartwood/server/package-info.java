/**
 * Owns a node's life: starting, readiness, background work and stopping. May use any capability.
 */
@NullMarked
package dev.heartwood.server;

import org.jspecify.annotations.NullMarked;
