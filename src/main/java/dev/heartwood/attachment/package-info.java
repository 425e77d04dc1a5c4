/**
 * Owns files that go with memories: resumable uploads, and downloads. Bytes move in sealed chunks, each in a transaction of
 * its own, so a slow client holds neither memory nor a connection. May use {@code memory} and what that uses.
 */
@NullMarked
package dev.heartwood.attachment;

import org.jspecify.annotations.NullMarked;
