/**
 * Keeps observations in OMK's v1 files, which OMK and other Heartwood processes may be using at the same time.
 */
@NullMarked
package dev.heartwood.observation.files;

import org.jspecify.annotations.NullMarked;
