/**
 * Owns what every HTTP answer has in common: its request id, its headers, and the form of a problem.
 * It also serves the OpenAPI document and the console's files.
 * May use {@code json} and {@code problem}.
 */
@NullMarked
package dev.heartwood.http;

import org.jspecify.annotations.NullMarked;
