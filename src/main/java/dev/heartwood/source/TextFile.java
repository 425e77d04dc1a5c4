package dev.heartwood.source;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.input.BOMInputStream;

/** A file in the encoding that its byte-order mark names, or else in {@code encoding}. No byte is ever replaced. */
record TextFile(Path path, Charset encoding) {
    private static final int START = 256 * 1024;

    <T> T read(IOFunction<BufferedReader, T> use) throws IOException {
        try (BufferedReader text = open(CodingErrorAction.REPORT)) {
            try {
                return use.apply(text);
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
        } catch (CharacterCodingException e) {
            try (BufferedReader text = open(CodingErrorAction.REPLACE)) {
                long before = text.lines()
                        .takeWhile(line -> line.indexOf('\uFFFD') < 0)
                        .count();
                throw new UnreadableFile(path + " has bytes in line " + (before + 1) + " that are not " + encoding
                        + ". Name its encoding, as in --encoding windows-1252, or save it as UTF-8.");
            }
        }
    }

    /** Enough of the file to tell its layout by. */
    String start() throws IOException {
        char[] buffer = new char[START];
        String start = new String(buffer, 0, read(text -> IOUtils.read(text, buffer)));
        if (start.chars().filter(c -> c == 0).count() > start.length() / 4) {
            throw new UnreadableFile(path + " is not " + encoding
                    + " text. If it is UTF-16 without a byte-order mark, add --encoding UTF-16LE.");
        }
        return start;
    }

    private BufferedReader open(CodingErrorAction onBadBytes) throws IOException {
        BOMInputStream bytes = BOMInputStream.builder()
                .setPath(path)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
        Charset charset = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : encoding;
        return new BufferedReader(new InputStreamReader(
                bytes, charset.newDecoder().onMalformedInput(onBadBytes).onUnmappableCharacter(onBadBytes)));
    }
}
