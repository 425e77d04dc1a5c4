/**
 * Owns trust in identity providers: which issuers the operator has configured and assigned, what their tokens prove,
 * and browsers' sessions, a key's included. What a person may do is for {@code access} to say.
 * May use {@code access} and what that uses.
 */
@NullMarked
package dev.heartwood.sso;

import org.jspecify.annotations.NullMarked;
