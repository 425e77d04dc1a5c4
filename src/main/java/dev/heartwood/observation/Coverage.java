package dev.heartwood.observation;

import java.util.List;

/** Says, with every result, that only what was passed to a tool was seen. */
@CamelCase
public record Coverage(
        String coverageStatus,
        String capturePath,
        List<String> observedEventKinds,
        List<String> unavailableEventKinds) {
    static Coverage partial(boolean withSnippet) {
        return new Coverage(
                "partial",
                "explicit_tool_call",
                withSnippet
                        ? List.of("tool_boundary", "user_feedback", "submitted_evidence")
                        : List.of("tool_boundary", "user_feedback"),
                List.of("full_conversation", "external_tool_calls", "hidden_reasoning"));
    }
}
