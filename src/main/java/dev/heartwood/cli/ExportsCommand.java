package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.client.LocalFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PublicKey;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "exports", description = "Export the chain, the evidence or the memories, as an admin at the root.")
final class ExportsCommand extends ClientCommand {
    @Command(description = "Start an export. With --out, wait for it and save it.")
    void create(
            @Parameters(paramLabel = "KIND", description = "chain, evidence or memories.") String kind,
            @Option(names = "--workarea", paramLabel = "WORKAREA", description = "Only the memories of this subtree.")
                    @Nullable
                    String workarea,
            @Option(names = "--out", paramLabel = "FILE", description = "A file that does not exist yet.")
                    Optional<Path> out)
            throws IOException, InterruptedException {
        out.ifPresent(SavedFile::requireFree);
        JsonNode export = api().post("/v2/exports", scope(workarea).put("kind", kind));
        if (out.isPresent()) {
            fetch(UUID.fromString(export.path("export_id").asText()), out.get());
        } else {
            print(export);
        }
    }

    @Command(description = "List the exports of the last seven days.")
    void list() {
        table(
                api().list("/v2/exports"),
                "ID:export_id",
                "KIND:kind",
                "STATE:state",
                "WORKAREA:workarea_id",
                "MEMORIES:memories",
                "CREATED:created_at");
    }

    @Command(description = "Wait for an export, save its bundle and check it.")
    void fetch(
            @Parameters(paramLabel = "EXPORT_ID") UUID id,
            @Option(
                            names = "--out",
                            required = true,
                            paramLabel = "FILE",
                            description = "A file that does not exist yet.")
                    Path out)
            throws IOException, InterruptedException {
        String route = "/v2/exports/" + id;
        Progress.await(
                terminal(),
                "Exporting",
                () -> patientApi().get(route),
                export -> !export.path("state").asText().equals("running"));
        PublicKey key = BundleCheck.publicKey(
                patientApi().get("/v2/signing-key").path("public_key").asText());
        SavedFile.fetch(this, route + "/bundle", out, file -> {
            try {
                BundleCheck.verify(file, key, Optional.empty());
            } catch (BundleCheck.Failure failure) {
                if (failure.cutShort) {
                    throw new LocalFailure(
                            "The download was cut short. Try again with: heartwood exports fetch " + id, failure);
                }
                // A bundle that shows tampering is evidence, so it is kept.
                Files.move(file, out);
                throw failure;
            }
        });
    }
}
