package dev.heartwood.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Feedback;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.MockIssuer;
import dev.heartwood.testing.ServerTest;
import dev.heartwood.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs every command through a proxy, and holds the requests that it saw against the OpenAPI document. */
class CoverageIT extends ServerTest {
    @TempDir
    Path folder;

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private Shell shell;

    @Test
    void everyLabOperationHasACommandAndNoCommandCallsTheProviderRing() throws IOException, InterruptedException {
        HttpServer proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.createContext("/", this::forward);
        proxy.start();
        try {
            shell = new Shell(folder);
            shell.useKeys(
                    "http://127.0.0.1:" + proxy.getAddress().getPort(),
                    agent,
                    company.key("{'principal': 'owner', 'held_by': 'human', 'roles': ['admin', 'reviewer']}"),
                    operator);
            operate();
            arrangeWorkareas();
            manageKeys();
            setUpSingleSignOn();
            governMemories();
            audit();
            importRows();
            erase();
            simulate();
            keepVocabulary();
            closeTheLoop();
        } finally {
            proxy.stop(0);
        }

        assertThat(requests).noneMatch(request -> request.contains(" /v1"));
        assertThat(anonymous.contract().routes().stream()
                        .filter(route -> route.path().startsWith("/v2"))
                        .map(route -> route.method() + " " + route.path()))
                .hasSizeGreaterThan(50)
                .allMatch(operation -> requests.stream()
                        .anyMatch(request -> request.matches(operation.replaceAll("[{]\\w+}", "[^/]+"))));
    }

    private void operate() throws IOException, InterruptedException {
        // Only a process of its own can be given the token's variable.
        ProcessBuilder bootstrap =
                new ProcessBuilder("./heartwood", "--data", folder.toString(), "bootstrap").redirectErrorStream(true);
        bootstrap
                .environment()
                .putAll(Map.of(
                        "HEARTWOOD_DIST",
                        TestDatabase.DIST.toString(),
                        "HEARTWOOD_ENROLLMENT_TOKEN",
                        ENROLLMENT_TOKEN));
        Process refused = bootstrap.start();
        assertThat(refused.getInputStream()).asString(UTF_8).contains("access.bootstrap_refused");
        assertThat(refused.waitFor()).isEqualTo(1);
        shell.ok("tenants create second --as operator");
        assertThat(shell.ok("tenants list --as operator")).contains("second");
        shell.ok("tenants set-quotas " + company.id + " --keys 77 --as operator");
        assertThat(owner("tenants quotas")).containsPattern("keys +5 +77");
        assertThat(shell.json("master-key rotate --as operator").path("tenants").asInt())
                .isPositive();
        assertThat(shell.ok("reembed --as operator")).containsPattern("all-minilm.* for \\d+ versions");
        assertThat(owner("tenant-key rotate")).contains("rotated");
        assertThat(owner("settings validate --review-overdue-seconds 777")).contains("777");
        owner("settings apply --review-overdue-seconds 888");
        assertThat(owner("settings show")).contains("888");
        assertThat(shell.ok("completion")).contains("tip-override");
    }

    private void arrangeWorkareas() {
        owner("workareas create pier --approvals 2");
        owner("workareas ensure pier/kiosk --private");
        owner("workareas reparent pier --to main --yes");
        assertThat(owner("workareas policy main/pier --inherit approvals --dry-run"))
                .contains("would be", "With a changed policy: 2");
        assertThat(owner("workareas list"))
                .containsPattern("main/pier .* 2 approvals")
                .doesNotContain("kiosk");
        assertThat(owner("workareas show main/pier/kiosk")).contains("2 approvals, private");
        String edge = shell.json("workareas link main main/pier --label feeds")
                .path("proposal_id")
                .asText();
        String step = shell.json("workareas transition main --to committed --as owner")
                .path("proposal_id")
                .asText();
        assertThat(owner("proposals list")).containsPattern("agent +main +feeds +main/pier");
        owner("proposals ratify " + edge);
        owner("proposals decline " + step);
        assertThat(owner("workareas edges main")).contains("feeds");
    }

    private void manageKeys() {
        String key = shell.json("keys issue --principal bot --grant reader:/ --deny main/pier --as owner")
                .path("key_id")
                .asText();
        assertThat(owner("keys grant " + key + " reader:main/pier --deny main/pier/kiosk"))
                .contains("reader on / less main/pier, reader on main/pier less main/pier/kiosk");
        owner("keys lift-grant " + key + " reader:main/pier");
        owner("keys deny " + key + " main");
        assertThat(owner("keys effective-access " + key))
                .containsPattern("main +read +false +denial +reader on / less main/pier +main");
        owner("keys lift-denial " + key + " main");
        assertThat(owner("keys rotate " + key + " --grace-seconds 0")).contains("hw_");
        owner("keys revoke " + key);
        assertThat(owner("keys list --principal bot")).contains(key).doesNotContain("owner");
        assertThat(owner("keys show " + key)).contains("revoked_at").doesNotContain("hw_");
        owner("bans add agent --reason spam");
        assertThat(shell.run("doctor").out()).contains("BLOCKED", "heartwood bans lift");
        owner("bans lift agent");
        assertThat(shell.ok("doctor")).contains("Nothing is stuck.");
    }

    private void setUpSingleSignOn() throws IOException {
        try (MockIssuer issuer = new MockIssuer(anonymous.url())) {
            assertThat(shell.ok("issuers configure " + issuer.url + " --console-client console --as operator"))
                    .contains("/auth/callback/");
            String assignment = shell.json(
                            "issuers assign " + issuer.url + " " + company.id + " --group staff --as operator")
                    .path("assignment_id")
                    .asText();
            assertThat(owner("issuers assignments")).containsPattern(issuer.url + " +staff");
            String binding = shell.json("bindings add --group staff --grant reader:main --denial main/pier --as owner")
                    .path("binding_id")
                    .asText();
            assertThat(owner("bindings list")).containsPattern("staff +reader on main +main/pier");
            owner("bindings lift " + binding);
            shell.ok("issuers lift " + company.id + " " + assignment + " --as operator");
            shell.ok("issuers remove " + issuer.url + " --as operator");
            assertThat(shell.ok("issuers list --as operator")).doesNotContain(issuer.url);
        }
    }

    private void governMemories() throws IOException {
        String digest = agent.upload("A scan.".getBytes(UTF_8));
        String id = agent.submit(Map.of("text", "The ferry is blue.", "attachments", List.of(digest)));
        assertThat(owner("review queue")).contains("The ferry is blue.");
        owner("memories attachment " + id + " " + digest + " --out " + folder.resolve("scan"));
        assertThat(Files.readString(folder.resolve("scan"))).isEqualTo("A scan.");
        owner("review reject " + nextServe() + " --reason no");
        owner("review reopen " + id);
        owner("review approve " + nextServe());
        assertThat(shell.ok("recall ferries")).contains("| The ferry is blue.", "matched by words (ferries), meaning");
        owner("proposals ratify "
                + shell.json("memories link " + id + " " + company.fact("Boats float.") + " --label cites")
                        .path("proposal_id")
                        .asText());
        assertThat(owner("memories show " + id)).containsPattern("approved_by +owner");
        assertThat(owner("memories lineage " + id)).contains("Boats float.", " cites ");
        assertThat(owner("memories demote " + id)).contains("is now demoted in main");
        assertThat(owner("memories list --state demoted")).contains(id);
        owner("memories tip-override " + id);
        assertThat(owner("memories history " + id)).contains("promoted");
        assertThat(owner("memories reassign " + id + " --to main/pier --yes")).contains("is now held in main/pier");
        owner("keys revoke " + reviewer.keyId());
        Shell.Result doctor = shell.run("doctor --as owner");
        assertThat(doctor.status()).isEqualTo(1);
        assertThat(doctor.out()).contains("BLOCKED in main/pier", "too few eligible reviewers", "heartwood keys issue");
    }

    private void audit() throws IOException {
        assertThat(owner("events")).containsPattern("memory.returned .* owner +main/pier");
        assertThat(owner("journal list --type key --actor owner --limit 1"))
                .hasLineCount(2)
                .contains("key.revoked");
        assertThat(owner("journal verify")).contains("The chain is whole");
        Path key = Files.writeString(folder.resolve("key.pem"), owner("audit key"));
        Path checkpoint = Files.writeString(folder.resolve("checkpoint.json"), owner("audit checkpoint"));
        owner("exports create evidence --out " + folder.resolve("evidence"));
        assertThat(owner("exports list")).containsPattern("evidence +done");
        assertThat(shell.ok(
                        "audit verify " + folder.resolve("evidence") + " --key " + key + " --checkpoint " + checkpoint))
                .contains("Verified");
    }

    private void erase() {
        String id = agent.remember("x");
        String report = new Mcp(agent)
                .ok("save_observation", "{'skillName': 's', 'userFeedback': 'Wrong.', 'confirmedByUser': true}")
                .path("observationId")
                .asText();
        assertThat(owner("memories erase " + id + " --dry-run")).contains("Would erase, for good: memories 1");
        assertThat(owner("observations erase " + report + " --principal agent --yes"))
                .contains("observations 1");
        assertThat(owner("workareas erase main/pier --yes")).contains("workareas 2");
        assertThat(owner("principals erase agent --yes")).contains("Erased: memories 2");
    }

    private void simulate() {
        String id = shell.json("simulations start Repaint --as owner")
                .path("simulation_id")
                .asText();
        owner("simulations audience " + id + " --add " + agent.keyId());
        agent.submit(Map.of("text", "x", "simulation_id", id));
        assertThat(shell.ok("simulations list")).contains("Repaint");
        assertThat(owner("simulations end " + id + " --yes")).contains("Withdrawn from review: 1");
    }

    private void keepVocabulary() throws IOException {
        owner("vocabularies create SEA --parent main");
        shell.ok("vocabularies define SEA:boat --label Boat");
        shell.ok("vocabularies map SEA:boat exact_match http://example.org/boat");
        shell.ok(
                "vocabularies import SEA "
                        + Files.writeString(
                                folder.resolve("sea.ttl"),
                                "@prefix s: <http://www.w3.org/2004/02/skos/core#> . <urn:raft> a s:Concept; s:closeMatch <urn:float> ."));
        for (int item = 0; item < 4; item++) {
            owner("review approve " + nextServe());
        }
        shell.ok("vocabularies release SEA 1");
        assertThat(Stream.of(
                                "list",
                                "releases SEA",
                                "terms SEA",
                                "mappings SEA",
                                "show SEA:boat",
                                "hierarchy SEA",
                                "suggest bo")
                        .map(command -> shell.ok("vocabularies " + command)))
                .allMatch(out -> out.contains("SEA") || out.contains("held"));
    }

    private void importRows() throws IOException {
        String id = shell.json("import " + Files.writeString(folder.resolve("facts.csv"), "text\nOars are wooden.\n"))
                .path("dataset_id")
                .asText();
        assertThat(owner("datasets list")).contains("facts.csv");
        assertThat(owner("datasets show " + id)).contains("in_review");
        assertThat(owner("datasets rows " + id + " --only sample")).contains("| Oars are wooden.");
        assertThat(owner("datasets erase " + id + " --yes")).contains("Erased");
    }

    private void closeTheLoop() throws IOException {
        String wrong = agent.remember("Refunds take 7 days.");
        approveWhere("/memory/artifact_id", wrong);
        String report = Feedback.report(agent, "Refunds take 30 days.", "");
        shell.ok("observations share " + report + " --workarea main --memory " + wrong);
        assertThat(owner("overview")).containsPattern("reports +1 ");
        assertThat(owner("observations list --state open --workarea main")).contains("Refunds take 30 days.");
        assertThat(owner("observations show " + report)).contains("Named by the report", "| Refunds take 7 days.");
        owner("observations review " + report + " real_issue");
        String right = shell.json("observations correct " + report + " --supersedes " + wrong + " --as owner")
                .at("/memory/artifact_id")
                .asText();
        String draft = shell.json("drafts add " + report + " --prompt refunds --sample-id <a&b> --as owner")
                .path("id")
                .asText();
        assertThat(owner("drafts list")).contains("acceptable");
        assertThat(owner("drafts accept " + draft)).contains("must return " + right, "must not return " + wrong);
        String extra = shell.json(
                        "samples add --workarea main --sample-id extra --prompt refunds --must-return text:days --as owner")
                .path("id")
                .asText();
        assertThat(shell.ok("samples list")).contains("<a&b>", "extra");
        assertThat(Client.json(shell.ok("samples export")).path("samples")).hasSize(2);

        Path junit = folder.resolve("reports/checks.xml");
        Shell.Result failing = shell.run("checks run --junit " + junit);
        assertThat(failing.status()).isEqualTo(1);
        assertThat(failing.out()).contains("FAIL  <a&b>", "1 passed, 1 failed.");
        assertThat(Files.readString(junit))
                .contains(
                        "tests=\"2\" failures=\"1\"",
                        "name=\"&lt;a&amp;b&gt;\"><failure message=\"Recall did not return");
        assertThat(owner("review next --limit 9")).contains("+ Approval fixes the check <a&b>");
        approveWhere("/replaces/artifact_id", wrong);
        owner("samples remove " + extra);
        assertThat(shell.ok("checks run")).contains("1 passed, 0 failed.");
        assertThat(owner("recall refunds --workarea main --as-key " + agent.keyId()))
                .contains("30 days");
    }

    private void approveWhere(String field, String id) {
        owner("review approve "
                + shell.json("review next --limit 9 --as owner")
                        .path("items")
                        .valueStream()
                        .filter(item -> item.at(field).asText().equals(id))
                        .findFirst()
                        .orElseThrow()
                        .path("serve_id")
                        .asText());
    }

    private String nextServe() {
        return shell.json("review next --as owner").at("/items/0/serve_id").asText();
    }

    private String owner(String command) {
        return shell.ok(command + " --as owner");
    }

    private void forward(HttpExchange exchange) throws IOException {
        try (exchange) {
            requests.add(
                    exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath());
            HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(anonymous.url() + exchange.getRequestURI()))
                    .method(
                            exchange.getRequestMethod(),
                            HttpRequest.BodyPublishers.ofByteArray(
                                    exchange.getRequestBody().readAllBytes()));
            Stream.of("Authorization", "Content-Type")
                    .filter(exchange.getRequestHeaders()::containsKey)
                    .forEach(header ->
                            request.header(header, exchange.getRequestHeaders().getFirst(header)));
            HttpResponse<byte[]> response = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                    .join();
            exchange.getResponseHeaders()
                    .set(
                            "Content-Type",
                            response.headers().firstValue("Content-Type").orElseThrow());
            exchange.sendResponseHeaders(response.statusCode(), response.body().length);
            exchange.getResponseBody().write(response.body());
        }
    }
}
