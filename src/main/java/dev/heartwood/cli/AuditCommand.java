package dev.heartwood.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.client.LocalFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.PublicKey;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "audit", description = "Keep the signing key and checkpoints, and verify bundles against them.")
final class AuditCommand extends ClientCommand {
    @Command(description = "Print the tenant's public key, in PEM.")
    void key() {
        JsonNode key = api().get("/v2/signing-key");
        terminal().show(key, () -> key.path("public_key").asText().lines().forEach(terminal()::line));
    }

    @Command(
            description =
                    "Print the signed head of the chain, in JSON. Keep it where the server's operator cannot change it.")
    void checkpoint() {
        JsonNode checkpoint = api().get("/v2/checkpoint");
        say(checkpoint, checkpoint.toString());
    }

    @Command(
            description = "Check a bundle, without a server. Exits 1, naming the place, if it is not as it was signed.")
    void verify(
            @Parameters(paramLabel = "FILE") Path bundle,
            @Option(
                            names = "--key",
                            required = true,
                            paramLabel = "PUBLIC.pem",
                            description = "From `heartwood audit key`.")
                    Path key,
            @Option(
                            names = "--checkpoint",
                            paramLabel = "FILE",
                            description =
                                    "From an earlier `heartwood audit checkpoint`. The chain must pass through it.")
                    Optional<Path> checkpoint)
            throws IOException {
        PublicKey publicKey;
        try (BufferedReader pem = TextFiles.open(key)) {
            publicKey = BundleCheck.publicKey(pem.lines().collect(joining()));
        }
        JsonNode report = BundleCheck.verify(bundle, publicKey, checkpoint.map(AuditCommand::readCheckpoint));
        say(
                report,
                "Verified: the %s export of tenant %s. Events: %s. Checkpoints: %s. Memories: %s."
                                .formatted(
                                        Terminal.cells(report, "kind", "tenant_id", "events", "checkpoints", "memories")
                                                .toArray())
                        + (checkpoint.isPresent() ? " It passes through your checkpoint." : ""));
    }

    private static JsonNode readCheckpoint(Path file) {
        try (BufferedReader text = TextFiles.open(file)) {
            JsonNode checkpoint = BundleCheck.JSON.readTree(text);
            if (Stream.of("tenant_id", "seq", "hash", "signature").allMatch(checkpoint::has)) {
                return checkpoint;
            }
            throw new LocalFailure(file + " is not a checkpoint. Save what `heartwood audit checkpoint` prints.");
        } catch (JsonProcessingException e) {
            throw new LocalFailure(file + " is not JSON. Save what `heartwood audit checkpoint` prints.", e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
