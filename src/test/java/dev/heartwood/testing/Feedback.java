package dev.heartwood.testing;

import java.util.Map;

/** The steps of the loop, for tests that start part of the way through. */
public final class Feedback {
    private Feedback() {}

    /** Reports over MCP, and returns OMK's id. {@code more} is further arguments, with a leading comma. */
    public static String report(Client reporter, String words, String more) {
        return new Mcp(reporter)
                .ok(
                        "save_observation",
                        "{'skillName': 'desk', 'userFeedback': '" + words + "', 'confirmedByUser': true" + more + "}")
                .path("observationId")
                .asText();
    }

    /** Returns the shared report's route. */
    public static String shared(Client reporter, String words, String... memoryIds) {
        return "/v2/observations/"
                + report(
                        reporter,
                        words,
                        ", 'shareWithReviewers': true, 'memoryIds': " + Client.JSON.valueToTree(memoryIds));
    }

    public static String confirmed(Client triager, String route) {
        triager.post(route + "/review", "{'verdict': 'real_issue'}").ok();
        return route;
    }

    public static String correct(Client triager, String route, Object request) {
        return triager.post(route + "/correct", request)
                .expect(202)
                .at("/memory/artifact_id")
                .asText();
    }

    /** Returns the route that accepts the draft. */
    public static String draft(Client triager, String route, String prompt) {
        return "/v2/drafts/"
                + triager.post(
                                "/v2/drafts",
                                Map.of(
                                        "observation_id",
                                        route.substring(route.lastIndexOf('/') + 1),
                                        "prompt",
                                        prompt,
                                        "rubric",
                                        "It is right."))
                        .expect(201)
                        .path("id")
                        .asText()
                + "/accept";
    }
}
