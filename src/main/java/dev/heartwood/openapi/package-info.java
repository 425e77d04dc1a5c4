/**
 * Runs in the build, not in the WAR. It completes the OpenAPI document that SmallRye derives from the resources.
 */
@NullMarked
package dev.heartwood.openapi;

import org.jspecify.annotations.NullMarked;
