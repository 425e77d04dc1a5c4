package dev.heartwood.guarantee;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heartwood.testing.Client;
import dev.heartwood.testing.Feedback;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.Reply;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;

/** The things that a row's request names, in a workarea of their own. Each is made when it is first asked for. */
final class Scene {
    /** In all that the tenant's people write. */
    static final String CONTENT = "quincejelly";

    /** In what only its author and the reviewers may read. */
    static final String UNSHARED = CONTENT + "unripe";

    static final Pattern PLACEHOLDER = Pattern.compile("<(\\w+)>");

    /** These are words. Every other placeholder names something that exists. */
    private static final Set<String> WORDS =
            Set.of("text", "name", "unshared", "plain", "part", "term", "sha256", "new_issuer");

    private static final AtomicInteger SERIAL = new AtomicInteger();
    private static final byte[] BYTES = "{}".getBytes(UTF_8);

    private final Cast cast;
    private final Map<String, String> made = new HashMap<>();

    Scene(Cast cast) {
        this.cast = cast;
    }

    static List<String> thingsIn(String template) {
        return PLACEHOLDER
                .matcher(template)
                .results()
                .map(found -> found.group(1))
                .filter(name -> !WORDS.contains(name))
                .toList();
    }

    Map<String, String> things() {
        return Map.copyOf(made);
    }

    String fill(String template) {
        return PLACEHOLDER.matcher(template).replaceAll(found -> get(found.group(1)));
    }

    String get(String name) {
        if (WORDS.contains(name)) {
            return word(name);
        }
        if (!made.containsKey(name)) {
            made.put(name, make(name));
        }
        return made.get(name);
    }

    private String word(String name) {
        return switch (name) {
            case "text" -> "The ferry carries " + word("name");
            case "name" -> CONTENT + SERIAL.incrementAndGet();
            case "unshared" -> "The ferry carries " + UNSHARED + SERIAL.incrementAndGet();
            case "part" -> "1";
            case "term" -> "boat";
            case "sha256" -> DigestUtils.sha256Hex(BYTES);
            case "new_issuer" -> cast.issuer.url + "/realms/" + word("plain");
            default -> "P" + SERIAL.incrementAndGet() + "x";
        };
    }

    private String make(String name) {
        Client admin = cast.admin;
        return switch (name) {
            case "tenant" -> cast.company.id;
            case "spare_tenant" -> post(cast.operator, "/v2/tenants", "{'name': '<plain>'}", "tenant_id");
            case "issuer" -> cast.issuer.url;
            case "spare_issuer" -> post(cast.operator, "/v2/issuers", "{'issuer': '<new_issuer>'}", "issuer_id");
            case "assignment" ->
                post(
                        cast.operator,
                        "/v2/tenants/<spare_tenant>/issuers",
                        "{'issuer': '<issuer>', 'group': '<plain>'}",
                        "assignment_id");
            case "workarea", "sibling" -> cast.company.workarea(word("name"), cast.vault);
            case "child" -> cast.company.workarea(word("name"), get("workarea"));
            case "key" -> key();
            case "principal" ->
                admin.get(fill("/v2/keys/<key>")).ok().path("principal").asText();
            case "ban" -> post(admin, "/v2/bans", "{'principal': '<plain>', 'reason': '<text>'}", "ban_id");
            case "binding" ->
                post(
                        admin,
                        "/v2/identity-bindings",
                        "{'subject': '<plain>', 'roles': ['reader'], 'default_workarea_id': '<workarea>'}",
                        "binding_id");
            case "tip" ->
                judged(
                        writer().submit(fill("{'text': '<text>', 'claim_key': '<name>', 'tags': ['<name>']}")),
                        "approve");
            case "held" -> writer().remember(word("unshared"));
            case "serve" -> serve(writer().remember(word("unshared")));
            case "rejected" -> judged(writer().remember(word("unshared")), "reject");
            case "demoted" ->
                post(admin, "/v2/memories/" + make("tip") + "/demote", "{'reason': '<text>'}", "artifact_id");
            case "attached" ->
                judged(
                        writer().submit(Map.of(
                                "text",
                                word("text"),
                                "attachments",
                                List.of(writer().upload(word("text").getBytes(UTF_8))))),
                        "approve");
            case "file" -> writer().memory(get("attached")).at("/attachments/0").asText();
            case "upload" -> Path.of(writer().openUpload(BYTES)).getFileName().toString();
            case "sent_upload" ->
                writer().raw("PUT", "/v1/attachments/uploads/" + make("upload") + "/parts/1", BYTES)
                        .ok()
                        .path("upload_id")
                        .asText();
            case "proposal" ->
                post(
                        writer(),
                        "/v2/workareas/<workarea>/edges",
                        "{'to_workarea_id': '<sibling>', 'label': '<name>'}",
                        "proposal_id");
            case "export" ->
                Path.of(admin.export("{'kind': 'chain'}"))
                        .getParent()
                        .getFileName()
                        .toString();
            case "simulation" ->
                post(admin, "/v2/simulations", "{'label': '<name>', 'audience': ['<key>']}", "simulation_id");
            case "prefix" -> vocabulary();
            case "open_dataset" -> openDataset("unshared");
            case "dataset" -> dataset();
            case "own_report" -> Feedback.report(writer(), word("unshared"), "");
            case "own_issue" -> ownIssue();
            case "report" ->
                Feedback.report(
                        writer(), word("unshared"), fill(", 'shareWithReviewers': true, 'memoryIds': ['<tip>']"));
            case "real_issue" ->
                post(
                        cast.reviewer,
                        "/v2/observations/" + make("report") + "/review",
                        "{'verdict': 'real_issue'}",
                        "id");
            case "draft" ->
                post(cast.reviewer, "/v2/drafts", "{'observation_id': '<real_issue>', 'prompt': '<unshared>'}", "id");
            case "sample" ->
                post(
                        cast.reviewer,
                        "/v2/samples",
                        "{'workarea_id': '<workarea>', 'sample_id': '<name>', 'prompt': '<text>', 'must_return': [{'artifact_id': '<tip>'}]}",
                        "id");
            default -> throw new IllegalArgumentException("Nothing makes <" + name + ">");
        };
    }

    private Client writer() {
        return cast.writer.in(get("workarea"));
    }

    private String post(Client caller, String path, String body, String field) {
        Reply reply = caller.post(fill(path), fill(body));
        assertThat(reply.status()).as("%s: %s", path, reply.body()).isLessThan(300);
        return reply.body().required(field).asText();
    }

    private String serve(String version) {
        return cast.reviewer
                .post("/v2/review/next", Map.of("workarea_id", get("workarea"), "artifact_id", version))
                .ok()
                .requiredAt("/items/0/serve_id")
                .asText();
    }

    private String judged(String version, String verdict) {
        return cast.reviewer
                .judge(serve(version), verdict)
                .required("artifact_id")
                .asText();
    }

    private String key() {
        String id = post(cast.admin, "/v2/keys", """
                {'principal': '<plain>', 'held_by': 'agent', 'roles': ['reader'],
                 'grants': [{'role': 'reader', 'workarea_id': '<workarea>'}, {'role': 'reader', 'workarea_id': '<sibling>'}]}
                """, "key_id");
        return post(cast.admin, "/v2/keys/" + id + "/denials", "{'workarea_id': '<child>'}", "key_id");
    }

    private String vocabulary() {
        String prefix = post(
                cast.admin,
                "/v2/vocabularies",
                "{'prefix': '<plain>', 'name': '<name>', 'parent_id': '<workarea>'}",
                "prefix");
        judged(
                post(
                        writer(),
                        "/v2/vocabularies/" + prefix + "/terms",
                        "{'name': 'boat', 'label': 'Boat <name>'}",
                        "artifact_id"),
                "approve");
        return prefix;
    }

    private String openDataset(String rowText) {
        String id = post(writer(), "/v2/datasets", "{'workarea_id': '<workarea>', 'source': '<name>'}", "dataset_id");
        writer().post("/v2/datasets/" + id + "/rows", Map.of("rows", List.of(Map.of("text", word(rowText)))))
                .ok();
        return id;
    }

    private String dataset() {
        String id = openDataset("text");
        writer().post("/v2/datasets/" + id + "/seal", "{}").expect(202);
        await().atMost(Duration.ofMinutes(2))
                .until(() -> !writer().get("/v2/datasets/" + id)
                        .ok()
                        .path("state")
                        .asText()
                        .equals("embedding"));
        return judged(id, "approve");
    }

    private String ownIssue() {
        String id = make("own_report");
        new Mcp(writer()).ok("record_observation_review", "{'observationId': '" + id + "', 'verdict': 'real_issue'}");
        return id;
    }
}
