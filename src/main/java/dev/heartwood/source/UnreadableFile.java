package dev.heartwood.source;

import java.io.IOException;

/** A file whose text cannot be had. It ends the import of that file, but not of the folder that it is in. */
final class UnreadableFile extends IOException {
    UnreadableFile(String message) {
        super(message);
    }
}
