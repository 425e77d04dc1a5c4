package dev.heartwood.observation.files;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.heartwood.observation.Omk;
import dev.heartwood.problem.Code;
import dev.heartwood.problem.Refusal;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads and writes one record a file, laid out as JavaScript lays it out. */
final class JsonFiles {
    private static final DefaultIndenter TWO_SPACES = new DefaultIndenter("  ", "\n");
    private static final DefaultPrettyPrinter LAYOUT = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                    .withObjectEmptySeparator("")
                    .withArrayEmptySeparator(""))
            .withObjectIndenter(TWO_SPACES)
            .withArrayIndenter(TWO_SPACES);

    private JsonFiles() {}

    /** Empty if there is no such file. A file that is not {@code sound} is reported, and so is never overwritten. */
    static <T> Optional<T> read(Path file, Class<T> type, Predicate<T> sound) throws IOException {
        try {
            T value = Omk.READER.readValue(Files.readAllBytes(file), type);
            return Optional.of(Optional.ofNullable(value).filter(sound).orElseThrow(() -> damaged(file)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (JsonProcessingException e) {
            throw damaged(file);
        }
    }

    static Refusal damaged(Path file) {
        return Code.OBSERVATION_STORE_DAMAGED.refusal("The file " + file.getFileName()
                + " in the observation store is damaged. Restore it, or move it out of the store.");
    }

    /** Returns once the file is on disk. A reader sees the old content or the new. A new file is private. */
    static void write(Path file, Object value) throws IOException {
        Path folder = requireNonNull(file.getParent());
        Path draft = Files.createTempFile(folder, ".", ".tmp");
        try {
            Files.writeString(draft, Omk.WRITER.with(LAYOUT).writeValueAsString(value) + "\n", StandardOpenOption.SYNC);
            if (Files.exists(file)) {
                Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(file));
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        sync(folder);
    }

    /** A new folder is lost in a crash, with all that is in it, unless its parent is synced. */
    static void createFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Path parent = requireNonNull(folder.getParent());
            createFolder(parent);
            Files.createDirectories(folder);
            sync(parent);
        }
    }

    private static void sync(Path folder) throws IOException {
        try (FileChannel channel = FileChannel.open(folder)) {
            channel.force(true);
        }
    }
}
