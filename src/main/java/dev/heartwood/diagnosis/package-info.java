/**
 * Finds what is stuck in an admin's subtree, and names the action that frees it. May use any capability.
 */
@NullMarked
package dev.heartwood.diagnosis;

import org.jspecify.annotations.NullMarked;
