/**
 * The JAX-RS transport. It only translates between HTTP and the capabilities, which hold every rule. This package has
 * what the two rings share; {@code v1} and {@code v2} have their routes.
 */
@NullMarked
package dev.heartwood.rest;

import org.jspecify.annotations.NullMarked;
