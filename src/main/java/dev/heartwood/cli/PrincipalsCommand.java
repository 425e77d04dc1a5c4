package dev.heartwood.cli;

import dev.heartwood.client.Api;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "principals", description = "Erase what a principal wrote.")
final class PrincipalsCommand extends ClientCommand {
    @Command(
            description =
                    "Erase a principal's memories, uploads, observations, proposals and reasons for good, after a preview.")
    void erase(@Parameters(paramLabel = "NAME") String name, @Mixin Erasing erasing) throws IOException {
        erasing.erase(this, "/v2/principals/-/erase?principal=" + Api.encode(name), body());
    }
}
