package dev.heartwood.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heartwood.client.LocalFailure;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Where all of a local server's state lives. */
public record DataFolder(Path path) {
    private static final SecureRandom RANDOM = new SecureRandom();

    public DataFolder {
        path = path.toAbsolutePath().normalize();
    }

    public static DataFolder standard() {
        return new DataFolder(variable("HEARTWOOD_DATA")
                .map(Path::of)
                .or(() -> variable("XDG_DATA_HOME").map(home -> Path.of(home, "heartwood")))
                .orElseGet(() -> Path.of(
                        variable("HOME").orElse(System.getProperty("user.home")), ".local", "share", "heartwood")));
    }

    /** An empty variable counts as unset. */
    public static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isBlank());
    }

    public EnvFile keys() {
        return new EnvFile(path.resolve("keys.env"));
    }

    EnvFile localKey() {
        return new EnvFile(path.resolve("local.env"));
    }

    Path database() {
        return path.resolve("postgres");
    }

    EnvFile secretsFile() {
        return new EnvFile(path.resolve("secrets.env"));
    }

    /** Creates the folder if need be, and keeps other servers out of it until the result is closed or this process ends. */
    Closeable lock() throws IOException {
        return tryLock()
                .orElseThrow(() -> new LocalFailure("The data folder " + path
                        + " is in use by another Heartwood. Stop that one, or choose another with --data."));
    }

    Optional<Closeable> tryLock() throws IOException {
        Files.createDirectories(path);
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
        FileChannel file = FileChannel.open(lockFile(), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (file.tryLock() == null) {
            file.close();
            return Optional.empty();
        }
        file.truncate(0)
                .write(UTF_8.encode(Long.toString(ProcessHandle.current().pid())));
        return Optional.of(file);
    }

    /** Only for a process that has just failed to take the lock: at any other time the id may be another program's. */
    Optional<ProcessHandle> lockHolder() throws IOException {
        return Optional.of(Files.readString(lockFile()))
                .filter(pid -> pid.matches("[0-9]{1,10}"))
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)));
    }

    Path lockFile() {
        return path.resolve("heartwood.lock");
    }

    /** The master key, the enrollment token and the database's passwords, made at the first start. */
    Map<String, String> secrets() throws IOException {
        EnvFile file = secretsFile();
        if (!Files.exists(file.path())) {
            if (Files.exists(database())) {
                throw new LocalFailure(file.path()
                        + " is missing, and the database cannot be read without it. Restore it from a backup.");
            }
            Map<String, String> secrets = new TreeMap<>();
            Stream.of("MASTER_KEY", "ENROLLMENT_TOKEN", "DB_PASSWORD", "DB_OWNER_PASSWORD", "DB_SUPERUSER_PASSWORD")
                    .forEach(name -> secrets.put("HEARTWOOD_" + name, secret()));
            file.write(secrets);
        }
        return file.read();
    }

    private static String secret() {
        byte[] bytes = new byte[32];
        RANDOM.nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }
}
