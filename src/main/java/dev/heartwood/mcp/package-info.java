/**
 * The MCP transports. It adapts the tools to both of the SDK's stacks, and carries them over HTTP and over stdio.
 */
@NullMarked
package dev.heartwood.mcp;

import org.jspecify.annotations.NullMarked;
