package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "checks", description = "Test recall against the samples that expect something of it.")
final class ChecksCommand extends ClientCommand {
    @Command(description = "Run every check, and exit with 1 if any fails.")
    int run(
            @Option(names = "--workarea", paramLabel = "WORKAREA") @Nullable String workarea,
            @Option(names = "--junit", paramLabel = "FILE", description = "Also write the results there as JUnit XML.")
                    @Nullable
                    Path junit)
            throws IOException {
        JsonNode run = api().post("/v2/checks/run", scope(workarea));
        if (junit != null) {
            JunitReport.write(
                    junit,
                    run,
                    check -> paths().named(check).path("workarea_id").asText());
        }
        terminal().show(run, () -> {
            run.path("items").forEach(check -> {
                terminal()
                        .line((check.path("passed").asBoolean() ? "pass  " : "FAIL  ")
                                + check.path("sample_id").asText() + ": "
                                + ReviewCard.preview(check.path("prompt"), 70));
                faults(check).forEach(fault -> terminal().line("      " + fault));
            });
            terminal()
                    .line(
                            run.path("items").isEmpty()
                                    ? "There are no checks here."
                                    : run.path("passed") + " passed, " + run.path("failed") + " failed.");
        });
        return run.path("failed").asInt() == 0 ? 0 : 1;
    }

    static List<String> faults(JsonNode check) {
        return Stream.concat(
                        check.path("missing")
                                .valueStream()
                                .map(expected -> "Recall did not return " + SampleOptions.describe(expected)),
                        check.path("unwanted")
                                .valueStream()
                                .map(expected -> "Recall returned " + SampleOptions.describe(expected)))
                .toList();
    }
}
