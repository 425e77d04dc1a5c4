/**
 * Owns the migration of the schema, for the server and for {@code heartwood migrate} alike. May use no other package.
 */
@NullMarked
package dev.heartwood.schema;

import org.jspecify.annotations.NullMarked;
