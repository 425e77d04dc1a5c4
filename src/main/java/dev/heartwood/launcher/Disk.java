package dev.heartwood.launcher;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

final class Disk {
    private Disk() {}

    /** Makes a file's content, or a folder's names, survive a power cut. */
    static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
