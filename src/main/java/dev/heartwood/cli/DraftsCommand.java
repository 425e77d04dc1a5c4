package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "drafts", description = "Draft samples from real issues, and accept them.")
final class DraftsCommand extends ClientCommand {
    @Command(description = "List drafts, newest first.")
    void list(@Option(names = "--workarea", paramLabel = "WORKAREA") @Nullable String workarea) {
        table(
                api().list("/v2/drafts" + query(scope(workarea))),
                "ID:id",
                "STATE:state",
                "AUTHOR:author",
                "PROMPT:prompt",
                "RUBRIC:rubric");
    }

    @Command(description = "Draft a sample from a report that a person has called a real issue.")
    void add(
            @Parameters(paramLabel = "REPORT_ID") String report,
            @Option(names = "--prompt", required = true, paramLabel = "TEXT") String prompt,
            @Option(names = "--rubric", paramLabel = "TEXT") @Nullable String rubric,
            @Option(names = "--sample-id", paramLabel = "NAME") @Nullable String sampleId) {
        JsonNode draft = api().post(
                        "/v2/drafts",
                        body().put("observation_id", report)
                                .put("prompt", prompt)
                                .put("rubric", rubric)
                                .put("sample_id", sampleId));
        say(
                draft,
                "Drafted. To make it a sample: heartwood drafts accept "
                        + draft.path("id").asText());
    }

    @Command(
            description =
                    "Make a draft a formal sample. By default it checks that recall returns its report's corrections, and not what they replace.")
    void accept(
            @Parameters(paramLabel = "DRAFT_ID") String id,
            @Mixin SampleOptions options,
            @Option(names = "--no-defaults", description = "Expect only what the other options say.")
                    boolean noDefaults) {
        ObjectNode request = options.body(this);
        Stream.of("must_return", "must_not_return")
                .filter(list -> noDefaults && !request.hasNonNull(list))
                .forEach(request::putArray);
        SampleOptions.tell(this, api().post("/v2/drafts/" + Api.encode(id) + "/accept", request));
    }
}
