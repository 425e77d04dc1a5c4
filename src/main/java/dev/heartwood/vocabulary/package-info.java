/**
 * Owns vocabularies: their terms, mappings and releases, which are claims like any other and pass the same review.
 * May use {@code workarea}, {@code search} and what those use.
 */
@NullMarked
package dev.heartwood.vocabulary;

import org.jspecify.annotations.NullMarked;
