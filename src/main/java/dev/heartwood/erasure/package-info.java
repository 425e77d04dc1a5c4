/**
 * Owns erasure: destroying content, with its keys and digests, wherever the database has it. Each node's index follows from
 * the journal. May use any capability that stores content.
 */
@NullMarked
package dev.heartwood.erasure;

import org.jspecify.annotations.NullMarked;
