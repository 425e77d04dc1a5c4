/**
 * Keeps a node answering under overload: a share of its threads for each tenant and key, and a least pace for clients.
 * Uses {@code capacity}, and the caller that {@code security} found.
 */
@NullMarked
package dev.heartwood.traffic;

import org.jspecify.annotations.NullMarked;
