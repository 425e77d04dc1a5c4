package dev.heartwood.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import dev.heartwood.launcher.DataFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import org.apache.commons.io.function.IOSupplier;

/** The stored login, which only its owner can read. */
record LoginFile(DataFolder folder) {
    Path path() {
        return folder.path().resolve("login.json");
    }

    Optional<Login> read() throws IOException {
        if (!Files.exists(path())) {
            return Optional.empty();
        }
        try {
            return Optional.of(Optional.ofNullable(Api.JSON.readValue(path().toFile(), Login.class))
                    .orElseThrow(this::damaged));
        } catch (JsonProcessingException quotingTokens) {
            throw damaged();
        }
    }

    void store(Login login) throws IOException {
        locked(() -> write(login));
    }

    boolean delete() throws IOException {
        return Files.exists(path()) && locked(() -> Files.deleteIfExists(path()));
    }

    /** Renews its token as it goes, so that a long review outlasts any one of them. */
    Api api(Login login) {
        return login.api(() -> {
            try {
                Login current = still(login);
                return (current.due() ? locked(() -> renew(still(login))) : current).accessToken();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private Login still(Login first) throws IOException {
        return read().filter(now -> now.url().equals(first.url()))
                .orElseThrow(() -> new LocalFailure("You have logged out of " + first.url() + " meanwhile."));
    }

    private Login renew(Login login) throws IOException {
        String refresh = login.refreshToken();
        return !login.due() || refresh == null
                ? login
                : write(login.with(login.provider().redeem(new RefreshTokenGrant(new RefreshToken(refresh)))));
    }

    private Login write(Login login) throws IOException {
        Path draft = Files.createTempFile(folder.path(), "draft", ".json");
        Files.write(draft, Api.JSON.writeValueAsBytes(login), StandardOpenOption.SYNC);
        Files.move(draft, path(), StandardCopyOption.ATOMIC_MOVE);
        return login;
    }

    /** A refresh token may work only once, so commands that run side by side take turns. */
    private <T> T locked(IOSupplier<T> work) throws IOException {
        Files.createDirectories(
                folder.path(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        try (FileChannel turn = FileChannel.open(
                folder.path().resolve("login.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            turn.lock();
            return work.get();
        }
    }

    private LocalFailure damaged() {
        return new LocalFailure(path() + " is damaged. Run `heartwood logout`, and log in again.");
    }
}
