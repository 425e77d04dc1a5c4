package dev.heartwood.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.client.Api;
import dev.heartwood.client.Refused;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A new tenant, with an agent that writes and a person who reviews. */
public final class Company {
    private static final int SERVED = 200;

    public final Keys keys;
    public final Api admin;
    public final Api reviewer;

    private final Api agent;

    /** Enough to reach the tenant again after a restart. */
    public record Keys(String tenant, String root, String admin, String agent, String reviewer) {}

    public Company(Api operator, String name) {
        this(operator, found(operator, name));
    }

    public Company(Api server, Keys keys) {
        this.keys = keys;
        admin = server.as(keys.admin());
        agent = server.as(keys.agent());
        reviewer = server.as(keys.reviewer());
    }

    private static Keys found(Api operator, String name) {
        JsonNode tenant = operator.post("/v2/tenants", Map.of("name", "benchmark " + name));
        Api admin = operator.as(tenant.path("token").asText());
        return new Keys(
                tenant.path("tenant_id").asText(),
                tenant.path("root_workarea_id").asText(),
                tenant.path("token").asText(),
                issue(admin, "writer", "agent", "writer"),
                issue(admin, "reviewer", "human", "reviewer"));
    }

    public String newWorkarea() {
        return admin.post("/v2/workareas", Map.of("name", UUID.randomUUID().toString(), "parent_id", keys.root()))
                .path("workarea_id")
                .asText();
    }

    public String newAgentKey(String name) {
        return issue(admin, name, "agent", "writer");
    }

    public Api agentIn(String workarea) {
        return agent.with("X-OML-Workarea", workarea);
    }

    public JsonNode submit(String workarea, List<?> items) {
        return requireAll(agentIn(workarea).post("/v1/memories:batch", Map.of("items", items)));
    }

    public int approveSome(String workarea) {
        List<Map<String, String>> verdicts = reviewer.post(
                        "/v2/review/next", Map.of("workarea_id", workarea, "limit", SERVED))
                .path("items")
                .valueStream()
                .map(item -> Map.of("serve_id", item.path("serve_id").asText(), "verdict", "approve"))
                .toList();
        requireAll(reviewer.post("/v2/review/verdicts", Map.of("verdicts", verdicts)));
        return verdicts.size();
    }

    public static JsonNode requireAll(JsonNode answer) {
        for (JsonNode item : answer.path("items")) {
            if (item.has("error")) {
                throw new Refused(item.path("error"));
            }
        }
        return answer;
    }

    private static String issue(Api admin, String name, String heldBy, String role) {
        return admin.post(
                        "/v2/keys", Map.of("principal", "benchmark " + name, "held_by", heldBy, "roles", List.of(role)))
                .path("token")
                .asText();
    }
}
