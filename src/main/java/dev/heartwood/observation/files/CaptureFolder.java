package dev.heartwood.observation.files;

import dev.heartwood.observation.Capture;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A folder of captures, and which observation each belongs to. Only files that are new since the last look are read. */
final class CaptureFolder {
    private static final String SUFFIX = ".capture.json";

    private final Path folder;
    private final Set<String> known = new HashSet<>();
    private final Map<String, Set<String>> byObservation = new HashMap<>();
    private Optional<Instant> listedAsOf = Optional.empty();

    CaptureFolder(Path folder) {
        this.folder = folder;
    }

    Path file(String captureId) {
        return folder.resolve(captureId + SUFFIX);
    }

    Optional<Capture> read(String captureId) throws IOException {
        return JsonFiles.read(
                file(captureId),
                Capture.class,
                capture -> capture.intact() && capture.captureId().equals(captureId));
    }

    synchronized List<Capture> of(String observationId) throws IOException {
        refresh();
        List<Capture> captures = new ArrayList<>();
        for (String captureId : byObservation.getOrDefault(observationId, Set.of())) {
            read(captureId)
                    .filter(capture -> capture.observationId().equals(observationId))
                    .ifPresent(captures::add);
        }
        return captures;
    }

    /** A damaged file fails every read, since nobody can tell whose evidence it was. */
    private void refresh() throws IOException {
        if (!Files.isDirectory(folder)) {
            return;
        }
        Instant now = Instant.now();
        Instant modified = Files.getLastModifiedTime(folder).toInstant();
        if (listedAsOf.equals(Optional.of(modified))) {
            return;
        }
        Set<String> present = new HashSet<>();
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(folder, file -> file.toString().endsWith(SUFFIX))) {
            files.forEach(file -> present.add(String.valueOf(file.getFileName()).replace(SUFFIX, "")));
        }
        known.retainAll(present);
        present.removeAll(known);
        for (String captureId : present) {
            read(captureId)
                    .ifPresent(capture -> byObservation
                            .computeIfAbsent(capture.observationId(), id -> new HashSet<>())
                            .add(captureId));
            known.add(captureId);
        }
        // A file that is added within the same tick of the file system's clock leaves the folder's time as it is.
        Duration tick = modified.equals(modified.truncatedTo(ChronoUnit.SECONDS))
                ? Duration.ofSeconds(2)
                : Duration.ofMillis(50);
        listedAsOf = Optional.of(modified).filter(time -> time.plus(tick).isBefore(now));
    }
}
