/**
 * Owns the cryptography, all of it from the JCA: envelopes with a key per record, keyed digests and random secrets.
 * Uses no other package.
 */
@NullMarked
package dev.heartwood.seal;

import org.jspecify.annotations.NullMarked;
