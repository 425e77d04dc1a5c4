/**
 * The provider ring: what an agent needs to use Heartwood as its memory, and nothing else.
 */
@NullMarked
package dev.heartwood.rest.v1;

import org.jspecify.annotations.NullMarked;
