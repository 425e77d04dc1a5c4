/** Owns the connections over which the server posts to a host that its operator named. Uses no other package. */
@NullMarked
package dev.heartwood.outbound;

import org.jspecify.annotations.NullMarked;
