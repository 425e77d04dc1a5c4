/**
 * Defines each MCP tool once, free of any SDK or wire. A tool only translates: the capabilities hold every rule.
 */
@NullMarked
package dev.heartwood.tool;

import org.jspecify.annotations.NullMarked;
