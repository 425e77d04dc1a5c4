/**
 * Owns the step from an HTTP request to a {@code Caller}, through the container's authentication mechanism.
 * May use {@code http}, {@code access}, {@code sso} and what those use.
 */
@NullMarked
package dev.heartwood.security;

import org.jspecify.annotations.NullMarked;
