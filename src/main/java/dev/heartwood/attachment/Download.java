package dev.heartwood.attachment;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;

/** Bytes that are read from the database only as they are written out. */
public record Download(String fileName, Optional<Long> sizeBytes, Writer writer) {
    public interface Writer {
        void writeTo(OutputStream out) throws IOException;
    }
}
