/**
 * Measures Heartwood beside its peers, at scale, and operation by operation. It is not shipped. May use
 * {@code benchmark}, {@code client} and {@code launcher}, and {@code embedding} only in {@code PeerModel}.
 */
@NullMarked
package dev.heartwood.loadtest;

import org.jspecify.annotations.NullMarked;
