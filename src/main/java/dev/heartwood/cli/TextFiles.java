package dev.heartwood.cli;

import dev.heartwood.client.LocalFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.input.XmlStreamReader;

final class TextFiles {
    private TextFiles() {}

    /** UTF-8, unless a byte-order mark or an XML declaration says otherwise. A shell on Windows often saves UTF-16. */
    static BufferedReader open(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new LocalFailure(file + " is a folder. Name a file.");
        }
        InputStream bytes = Files.newInputStream(file);
        try {
            return new BufferedReader(
                    XmlStreamReader.builder().setInputStream(bytes).get());
        } catch (IOException e) {
            bytes.close();
            throw new LocalFailure(
                    file + " cannot be read as text. Check its XML declaration, if it has one, or save it as UTF-8.",
                    e);
        }
    }
}
