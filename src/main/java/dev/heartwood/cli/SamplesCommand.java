package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "samples", description = "List, add, remove and export formal samples.")
final class SamplesCommand extends ClientCommand {
    @Command(description = "List samples, newest first.")
    void list(@Option(names = "--workarea", paramLabel = "WORKAREA") @Nullable String workarea) {
        table(
                api().list("/v2/samples" + query(scope(workarea))),
                "ID:id",
                "NAME:sample_id",
                "WORKAREA:workarea_id",
                "ACCEPTED BY:accepted_by",
                "PROMPT:prompt");
    }

    @Command(description = "Add a sample that comes from no report. It needs --workarea, --sample-id and --prompt.")
    void add(@Mixin SampleOptions options) {
        SampleOptions.tell(this, api().post("/v2/samples", options.body(this)));
    }

    @Command(description = "Remove a sample. Its draft can then be accepted again.")
    void remove(@Parameters(paramLabel = "ID") UUID id, @Mixin Act act) {
        JsonNode sample = api().post("/v2/samples/" + id + "/remove", act.body());
        say(
                sample,
                act.verb("Removed", "remove") + " " + sample.path("sample_id").asText() + ".");
    }

    @Command(description = "Write the samples in OMK's sample-set format.")
    void export(
            @Option(names = "--workarea", paramLabel = "WORKAREA") @Nullable String workarea,
            @Option(names = "--out", paramLabel = "FILE", description = "Standard output by default.") @Nullable
                    Path out)
            throws IOException {
        String route = "/v2/samples/export" + query(scope(workarea));
        if (out == null) {
            terminal().jsonLine(api().get(route).toString());
        } else {
            SavedFile.fetch(this, route, out, file -> {});
        }
    }
}
