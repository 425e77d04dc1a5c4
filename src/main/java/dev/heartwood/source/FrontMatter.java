package dev.heartwood.source;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.Api;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** The YAML at the top of a note, and how many lines it takes. */
record FrontMatter(ObjectNode fields, int lines) {
    /** An alias of a list or a map can make a cycle, which JSON cannot hold. */
    private static final LoadSettings PLAIN_DATA = LoadSettings.builder()
            .setSchema(new CoreSchema())
            .setMaxAliasesForCollections(0)
            .build();

    /** Four times what a row's metadata may have, which leaves room for comments. */
    private static final int LONGEST = 64 * 1024;

    static FrontMatter of(List<String> lines, Line top, Report report) {
        FrontMatter none = new FrontMatter(Api.JSON.createObjectNode(), 0);
        if (lines.isEmpty() || !lines.get(0).strip().equals("---")) {
            return none;
        }
        int end = 1;
        while (end < lines.size() && !lines.get(end).matches("(---|[.]{3})\\s*")) {
            end++;
        }
        String yaml = String.join("\n", lines.subList(1, end));
        // Two rules with prose between them are no front matter.
        if (end == lines.size()
                || !(yaml.isBlank() || yaml.lines().anyMatch(line -> line.matches("[^\\s#:][^:]*:(\\s.*)?")))) {
            return none;
        }
        if (yaml.length() > LONGEST) {
            return asText(yaml, end + 1, top, report);
        }
        try {
            Object loaded = new Load(PLAIN_DATA).loadFromString(yaml);
            if (loaded instanceof Map<?, ?>) {
                return new FrontMatter(Api.JSON.valueToTree(loaded), end + 1);
            }
            return loaded == null ? new FrontMatter(none.fields, end + 1) : none;
        } catch (YamlEngineException | IllegalArgumentException | StackOverflowError e) {
            // The parser recurses, and has no limit on nesting.
            return asText(yaml, end + 1, top, report);
        }
    }

    private static FrontMatter asText(String yaml, int lines, Line top, Report report) {
        report.note(top, "Front matter that is not plain YAML is kept as text, in the metadata's front_matter");
        return new FrontMatter(Api.JSON.createObjectNode().put("front_matter", yaml), lines);
    }
}
