package dev.heartwood.source;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** The Markdown notes in a folder and beneath it, by name. Nothing outside the folder is read. */
final class NotesFolder {
    private static final List<String> EXTENSIONS = List.of("md", "markdown", "mdx", "mdc");

    private NotesFolder() {}

    static boolean isNote(Path file) {
        return EXTENSIONS.contains(PathUtils.getExtension(file).toLowerCase(Locale.ROOT));
    }

    static void read(Path folder, Reading reading) throws IOException {
        reading.report().format("markdown");
        read(folder, "", reading);
    }

    private static void read(Path folder, String prefix, Reading reading) throws IOException {
        List<Path> entries;
        try (Stream<Path> listed = Files.list(folder)) {
            entries = listed.sorted().toList();
        }
        for (Path entry : entries) {
            String name = String.valueOf(entry.getFileName());
            Line line = new Line(prefix + name, 0, 0);
            try {
                if (Files.isSymbolicLink(entry)) {
                    reading.report().note(line, "Symbolic links are not followed");
                } else if (name.startsWith(".") || name.equals("node_modules")) {
                    reading.report().note(line, "Hidden files and folders, and node_modules, are passed over");
                } else if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                    read(entry, line.file() + "/", reading);
                } else if (isNote(entry) && Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)) {
                    MarkdownReader.read(new TextFile(entry, reading.options().encoding()), line.file(), reading);
                } else {
                    reading.report().note(line, "Files that are not Markdown are passed over");
                }
            } catch (AccessDeniedException e) {
                reading.report().refuse(line, "You may not read it.");
            } catch (UnreadableFile e) {
                reading.report().refuse(line, String.valueOf(e.getMessage()));
            }
        }
    }
}
