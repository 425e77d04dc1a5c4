package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** What a sample is called and says, and what makes it a check. */
final class SampleOptions {
    private static final String SPELLINGS = "id:ARTIFACT_ID, claim:KEY or text:WORDS. May be repeated.";

    @Option(names = "--workarea", paramLabel = "WORKAREA")
    @Nullable
    String workarea;

    @Option(names = "--sample-id", paramLabel = "NAME")
    @Nullable
    String sampleId;

    @Option(names = "--prompt", paramLabel = "TEXT")
    @Nullable
    String prompt;

    @Option(names = "--rubric", paramLabel = "TEXT")
    @Nullable
    String rubric;

    @Option(names = "-k", paramLabel = "N", description = "How many hits the check looks at; 8 by default.")
    @Nullable
    Integer k;

    @Option(names = "--must-return", paramLabel = "MEMORY", converter = Spelled.class, description = SPELLINGS)
    @Nullable
    List<JsonNode> mustReturn;

    @Option(names = "--must-not-return", paramLabel = "MEMORY", converter = Spelled.class, description = SPELLINGS)
    @Nullable
    List<JsonNode> mustNotReturn;

    static final class Spelled implements CommandLine.ITypeConverter<JsonNode> {
        private static final Map<String, String> FIELDS =
                Map.of("id", "artifact_id", "claim", "claim_key", "text", "contains");

        @Override
        public JsonNode convert(String value) {
            String[] parts = value.split(":", 2);
            String field = FIELDS.get(parts[0]);
            if (field == null || parts.length < 2) {
                throw new CommandLine.TypeConversionException("it must be id:ARTIFACT_ID, claim:KEY or text:WORDS");
            }
            return ClientCommand.body().put(field, parts[1]);
        }
    }

    ObjectNode body(ClientCommand command) {
        return command.scope(workarea)
                .put("sample_id", sampleId)
                .put("prompt", prompt)
                .put("rubric", rubric)
                .put("k", k)
                .<ObjectNode>set("must_return", Api.JSON.valueToTree(mustReturn))
                .set("must_not_return", Api.JSON.valueToTree(mustNotReturn));
    }

    /** An expectation, for people. */
    static String describe(JsonNode expected) {
        List<String> parts = new ArrayList<>();
        if (expected.has("memory")) {
            parts.add(expected.path("artifact_id").asText() + " ("
                    + expected.at("/memory/state").asText() + ": " + ReviewCard.preview(expected.at("/memory/text"), 60)
                    + ")");
        }
        if (expected.has("claim_key")) {
            parts.add("the claim " + expected.path("claim_key").asText());
        }
        if (expected.has("contains")) {
            parts.add("a text with \"" + expected.path("contains").asText() + "\"");
        }
        return parts.isEmpty() ? "a version that is not served" : String.join(", ", parts);
    }

    static void tell(ClientCommand command, JsonNode sample) {
        command.terminal().show(sample, () -> {
            command.terminal()
                    .line("Added the sample " + sample.path("sample_id").asText() + " as "
                            + sample.path("id").asText() + ".");
            if (sample.path("must_return").isEmpty()
                    && sample.path("must_not_return").isEmpty()) {
                command.terminal().line("It expects nothing of recall, so it is not a check.");
            }
            sample.path("must_return")
                    .forEach(expected -> command.terminal().line("Recall must return " + describe(expected)));
            sample.path("must_not_return")
                    .forEach(expected -> command.terminal().line("Recall must not return " + describe(expected)));
        });
    }
}
