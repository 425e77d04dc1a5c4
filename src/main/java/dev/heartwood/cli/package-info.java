/**
 * The {@code heartwood} command. Most subcommands are clients of {@code /v2}, and all print through {@code Terminal}.
 * May use {@code client}, {@code launcher}, {@code mcp}, {@code source}, {@code demo} and {@code benchmark}.
 */
@NullMarked
package dev.heartwood.cli;

import org.jspecify.annotations.NullMarked;
