package dev.heartwood.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A tenant of one test's own, with a workarea {@code main}, two agents that write there and a reviewer of everything. */
public final class Company {
    public final String id;
    public final String root;
    public final String main;
    public final Client admin;
    public final Client agent;
    public final Client otherAgent;
    public final Client reviewer;

    public Company(Client operator) {
        JsonNode tenant =
                operator.post("/v2/tenants", "{'name': 'Ferry Company'}").expect(201);
        id = tenant.path("tenant_id").asText();
        root = tenant.path("root_workarea_id").asText();
        admin = operator.holding(tenant.path("token").asText());
        main = workarea("main", root);
        agent = agent("agent", main);
        otherAgent = agent("other-agent", main);
        reviewer = key("{'principal': 'reviewer', 'held_by': 'human', 'roles': ['reviewer']}");
    }

    public String workarea(String name, String parent) {
        return admin.post("/v2/workareas", Map.of("name", name, "parent_id", parent))
                .expect(201)
                .path("workarea_id")
                .asText();
    }

    public void policy(String workarea, String change) {
        admin.post("/v2/workareas/" + workarea + "/policy", change).ok();
    }

    public Client reviewer(String principal, String heldBy) {
        return key(Map.of("principal", principal, "held_by", heldBy, "roles", List.of("reviewer")));
    }

    public void ratify(Reply proposed) {
        reviewer.post(
                        "/v2/proposals/"
                                + proposed.expect(202).path("proposal_id").asText() + "/ratify",
                        "{}")
                .ok();
    }

    public void climb(String workarea, String... rungs) {
        Stream.of(rungs)
                .forEach(rung -> ratify(admin.post("/v2/workareas/" + workarea + "/transitions", Map.of("to", rung))));
    }

    /** Imports rows into {@code main} as the agent, and returns the dataset's id once it is embedded. */
    public String imported(String source, List<?> rows) {
        String id = agent.post("/v2/datasets", Map.of("workarea_id", main, "source", source))
                .expect(201)
                .path("dataset_id")
                .asText();
        assertThat(agent.post("/v2/datasets/" + id + "/rows", Map.of("rows", rows))
                        .ok()
                        .path("refused"))
                .isEmpty();
        agent.post("/v2/datasets/" + id + "/seal", "{}").expect(202);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> !agent.get("/v2/datasets/" + id)
                        .ok()
                        .path("state")
                        .asText()
                        .equals("embedding"));
        return id;
    }

    /** Opens an import into {@code main}, and returns its route. */
    public String openImport(Client author, String source) {
        return "/v2/datasets/"
                + author.post("/v2/datasets", Map.of("workarea_id", main, "source", source))
                        .expect(201)
                        .path("dataset_id")
                        .asText();
    }

    /** An agent in {@code main} whose recalls include what it has held. */
    public Client eagerAgent(String principal) {
        return key(
                "{'principal': '%s', 'held_by': 'agent', 'roles': ['writer'], 'default_workarea_id': '%s', 'recall_own_held': true}"
                        .formatted(principal, main));
    }

    public Client key(Object request) {
        return admin.holding(
                admin.post("/v2/keys", request).expect(201).path("token").asText());
    }

    public Client agent(String principal, String workarea) {
        return key(Map.of(
                "principal",
                principal,
                "held_by",
                "agent",
                "roles",
                List.of("writer"),
                "default_workarea_id",
                workarea));
    }

    /** A person who both writes and reviews in {@code main}. */
    public Client editor(String principal) {
        return key(Map.of(
                "principal",
                principal,
                "held_by",
                "human",
                "roles",
                List.of("writer", "reviewer"),
                "default_workarea_id",
                main));
    }

    /** The id of the reviewer's serve of one held version. */
    public String serve(String artifactId) {
        return reviewer.next(root, 200)
                .valueStream()
                .filter(item -> item.at("/memory/artifact_id").asText().equals(artifactId))
                .findFirst()
                .orElseThrow()
                .path("serve_id")
                .asText();
    }

    public String approve(String artifactId) {
        assertThat(reviewer.judge(serve(artifactId), "approve").path("state").asText())
                .isEqualTo("promoted");
        return artifactId;
    }

    /** Submitted by the agent, and approved. */
    public String served(Object submission) {
        return approve(agent.submit(submission));
    }

    public String fact(String text) {
        return approve(agent.remember(text));
    }

    public void approveAll() {
        for (JsonNode items = reviewer.next(root, 200); !items.isEmpty(); items = reviewer.next(root, 200)) {
            List<Map<String, String>> verdicts = items.valueStream()
                    .map(item -> Map.of("serve_id", item.path("serve_id").asText(), "verdict", "approve"))
                    .toList();
            assertThat(reviewer.post("/v2/review/verdicts", Map.of("verdicts", verdicts))
                            .ok()
                            .findValues("error"))
                    .isEmpty();
        }
    }
}
