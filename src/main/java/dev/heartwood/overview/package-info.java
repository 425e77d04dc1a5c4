/**
 * Owns the counts that tell a person what awaits them. It only reads, and may use any capability's conditions.
 */
@NullMarked
package dev.heartwood.overview;

import org.jspecify.annotations.NullMarked;
