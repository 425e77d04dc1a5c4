package dev.heartwood.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.tool.ToolResult;

/** Something that runs tools. Arguments are JSON in which single quotes may stand for double ones. */
public interface Tools {
    ToolResult call(String tool, String arguments);

    default JsonNode ok(String tool, String arguments) {
        ToolResult result = call(tool, arguments);
        assertThat(result.error()).as(result.text()).isFalse();
        return result.structured();
    }

    default String refused(String tool, String arguments, String code) {
        ToolResult result = call(tool, arguments);
        assertThat(result.error()).as(result.text()).isTrue();
        assertThat(result.text()).startsWith(code + ": ");
        return result.text();
    }
}
