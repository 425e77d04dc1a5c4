/** Fills a new server with an invented support desk, through the public APIs alone. May use {@code client}. */
@NullMarked
package dev.heartwood.demo;

import org.jspecify.annotations.NullMarked;
