package dev.heartwood.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "simulations", description = "Try changes to memory on a few keys first.")
final class SimulationsCommand extends ClientCommand {
    @Command(description = "Start a simulation. Its audience submits with its id in `simulation_id`.")
    void start(
            @Parameters(paramLabel = "LABEL") String label,
            @Option(names = "--audience", split = ",", paramLabel = "KEY_ID", description = "The keys that see it.")
                    @Nullable
                    List<UUID> audience) {
        print(api().post(
                        "/v2/simulations", body().put("label", label).set("audience", Api.JSON.valueToTree(audience))));
    }

    @Command(description = "List the simulations that you manage or are in.")
    void list() {
        table(
                api().list("/v2/simulations"),
                "ID:simulation_id",
                "LABEL:label",
                "CREATOR:creator",
                "AUDIENCE:audience",
                "ENDED:ended_at");
    }

    @Command(description = "Change who sees a simulation.")
    void audience(
            @Parameters(paramLabel = "SIMULATION_ID") UUID id,
            @Option(names = "--add", split = ",", paramLabel = "KEY_ID") @Nullable List<UUID> add,
            @Option(names = "--remove", split = ",", paramLabel = "KEY_ID") @Nullable List<UUID> remove) {
        print(api().post(
                        "/v2/simulations/" + id + "/audience",
                        body().<ObjectNode>set("add", Api.JSON.valueToTree(add))
                                .set("remove", Api.JSON.valueToTree(remove))));
    }

    @Command(description = "End a simulation and demote all of it, after a preview.")
    void end(@Parameters(paramLabel = "SIMULATION_ID") UUID id, @Mixin MassAct act) throws IOException {
        act.perform(this, "/v2/simulations/" + id + "/end", body(), preview -> true, ended -> {
            terminal()
                    .line((ended.path("dry_run").asBoolean() ? "Would end " : "Ended ")
                            + ended.at("/simulation/label").asText() + ". Demoted: " + ended.path("demoted")
                            + ". Withdrawn from review: " + ended.path("withdrawn") + ".");
            Stream.of("demoted_ids", "withdrawn_ids")
                    .forEach(list ->
                            ended.path(list).forEach(version -> terminal().line("  " + version.asText())));
        });
    }
}
