package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.launcher.MasterKeys;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(name = "master-key", description = "Rotate the master key: renew, restart the server, then rotate.")
final class MasterKeyCommand extends ClientCommand {
    @Command(description = "Put a new master key in the data folder, beside the old one.")
    void renew() throws IOException {
        new MasterKeys(heartwood.folder()).renew();
        say(
                body().put("renewed", true),
                "Renewed. Restart the server, and then run: heartwood master-key rotate --as operator");
    }

    @Command(description = "Seal every tenant's keys with the server's present master key, as the operator.")
    void rotate() throws IOException {
        JsonNode rotated = api().post("/v2/master-key/rotate", body());
        boolean dropped = heartwood.as != null
                && new MasterKeys(heartwood.folder())
                        .dropPrevious(rotated.path("fingerprint").asText());
        say(
                rotated,
                "Every tenant is sealed with the master key "
                        + rotated.path("fingerprint").asText() + ". "
                        + (dropped
                                ? "The previous one is gone from the data folder."
                                : "HEARTWOOD_PREVIOUS_MASTER_KEY is no longer needed."));
    }
}
