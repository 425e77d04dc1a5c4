/**
 * Measures recall and latency through HTTP, as an agent and a reviewer would meet them. May use {@code client}.
 */
@NullMarked
package dev.heartwood.benchmark;

import org.jspecify.annotations.NullMarked;
