package dev.heartwood.cli;

import picocli.CommandLine.Command;

@Command(name = "tenant-key", description = "Rotate the key that wraps the tenant's records, as an admin at the root.")
final class TenantKeyCommand extends ClientCommand {
    @Command(
            description =
                    "Wrap every record with a new key, and wait until the old one is destroyed. The server goes on if you stop waiting.")
    void rotate() throws InterruptedException {
        api().post("/v2/tenant-key/rotate", body());
        say(
                Progress.await(
                        terminal(),
                        "Wrapping records again",
                        () -> patientApi().get("/v2/tenant-key"),
                        key -> !key.path("rotating").asBoolean()),
                "The tenant's key is rotated, and the old one destroyed.");
    }

    @Command(description = "Show whether a rotation is under way.")
    void status() {
        print(api().get("/v2/tenant-key"));
    }
}
