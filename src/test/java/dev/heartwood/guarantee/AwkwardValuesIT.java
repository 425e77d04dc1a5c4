package dev.heartwood.guarantee;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.guarantee.Request.Answer;
import dev.heartwood.sso.Entrance;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Contract;
import dev.heartwood.testing.Effort;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.Reply;
import dev.heartwood.testing.ServerTest;
import dev.heartwood.testing.SuiteContainer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Awkward values in every parameter, header, field and tool argument of requests that would otherwise work. */
class AwkwardValuesIT extends ServerTest {
    private static final List<String> HEADERS = List.of(
            "Authorization",
            "Accept",
            "Accept-Encoding",
            "Accept-Language",
            "Content-Type",
            "Cookie",
            "Origin",
            "If-None-Match",
            "Range",
            "X-OML-Workarea",
            Entrance.TENANT_HEADER,
            "MCP-Protocol-Version",
            "Mcp-Method",
            "Mcp-Name");

    private static final Map<String, String> READ_BACK = Map.of(
            "artifact_id",
            "/v2/memories/",
            "key_id",
            "/v2/keys/",
            "workarea_id",
            "/v2/workareas/",
            "dataset_id",
            "/v2/datasets/",
            "export_id",
            "/v2/exports/",
            "upload_id",
            "/v1/attachments/uploads/");

    private static final String STACK_TRACE = "(?s).*(\\w+Exception|\\bat (dev|org|java|jakarta|com)[.]|[.]java:).*";

    private final SoftAssertions softly = new SoftAssertions();
    private final Random random = new Random(Effort.SEED);
    private Cast cast;
    private int slots;
    private int tried;
    private int accepted;

    @Test
    void noValueIsAFaultOrReachesALogAndWhatIsAcceptedCanBeRead() throws IOException {
        int logged = SuiteContainer.server().log().length();
        Contract contract = anonymous.contract();
        Map<String, JsonNode> tools = new Mcp(Cast.everything(company, "all"))
                .ask("tools/list", "{}")
                .at("/result/tools")
                .valueStream()
                .collect(toMap(tool -> tool.path("name").asText(), tool -> tool.path("inputSchema")));
        try (Cast players = new Cast(operator)) {
            cast = players;
            for (Row row : Row.all()) {
                JsonNode operation = row.operation(contract);
                JsonNode body = row.isTool()
                        ? tools.get(row.path())
                        : operation.at("/requestBody/content/application~1json/schema");
                List<Slot> places = new ArrayList<>(Slot.of(row, operation, body, contract));
                // These are read before any operation is chosen, so one of each kind of route is enough.
                if (List.of("POST /v1/memories", "GET /v1/attachments/*", "TOOL oml_recall")
                        .contains(row.signature())) {
                    HEADERS.forEach(name -> places.add(Slot.header(name)));
                }
                tryAll(row, places);
            }
            readEverything();
        }

        String log = SuiteContainer.server().log().substring(logged);
        softly.assertThat(log.lines()
                        .filter(line -> line.contains(Scene.CONTENT) || line.matches(STACK_TRACE))
                        .distinct()
                        .limit(30))
                .as("the log")
                .isEmpty();
        softly.assertThat(cast.roles).as("tokens in the log").noneMatch(caller -> log.contains(caller.token()));
        softly.assertThat(anonymous
                        .holding(SuiteContainer.METRICS_TOKEN)
                        .exchange("GET", "/metrics", "")
                        .body())
                .contains(cast.company.id)
                .doesNotContain(Scene.CONTENT, "hw_");
        softly.assertAll();
        Effort.report("awkward values tried, accepted, places", List.of(tried, accepted, slots));
    }

    private void tryAll(Row row, List<Slot> places) {
        Client caller = row.caller(cast);
        Scene scene = new Scene(cast);
        for (Slot slot : places) {
            slots++;
            List<String> values = new ArrayList<>(Awkward.values(random));
            Collections.shuffle(values, random);
            for (String value : values.subList(0, Effort.of(4, values.size()))) {
                Optional<Request> request = slot.fill().apply(row.request(anonymous.contract(), scene), value);
                // A request that waits for events is no hang.
                if (request.isEmpty() || request.get().path().matches(".*wait=[0-9]{1,2}")) {
                    continue;
                }
                if (check(request.get(), caller).succeeded() && !row.method().equals("GET")) {
                    scene = new Scene(cast);
                }
            }
        }
    }

    private Answer check(Request request, Client caller) {
        tried++;
        Answer answer = request.sendAs(caller);
        // Of the terms that a sender gave, it is told which one is unknown.
        boolean quotes = answer.status() >= 400
                && answer.text().contains(Scene.CONTENT)
                && !answer.text().contains("vocabulary.unknown_term");
        if (answer.status() >= 500 || answer.text().matches(STACK_TRACE) || quotes) {
            softly.fail("%s%n  got %.500s", request, answer);
        }
        if (answer.succeeded()) {
            accepted++;
        }
        if (answer.status() == 201 || answer.status() == 202) {
            readBack(request, Client.json(answer.text()), caller);
        }
        return answer;
    }

    private void readBack(Request request, JsonNode created, Client caller) {
        if (!created.path("dry_run").asBoolean() && !caller.equals(cast.operator)) {
            READ_BACK.forEach((field, route) -> {
                if (created.hasNonNull(field)) {
                    Reply read = caller.get(route + created.path(field).asText());
                    softly.assertThat(read.status())
                            .as("%s after %s", route, request)
                            .isEqualTo(200);
                    if (field.equals("artifact_id") && request.path().startsWith("/v1/")) {
                        softly.assertThat(caller.memory(created.path(field).asText()))
                                .as("%s", request)
                                .isEqualTo(created);
                    }
                }
            });
        }
    }

    /** Every list to its end, every held version through review, and every record through an export. */
    private void readEverything() throws IOException {
        List<Row> lists = Row.all().stream()
                .filter(row -> row.method().equals("GET")
                        && !row.isOpen()
                        && row.things(anonymous.contract()).isEmpty())
                .toList();
        for (Row row : lists) {
            IntStream.range(0, cast.roles.size())
                    .filter(role -> row.marks().charAt(role) == '+')
                    .forEach(role -> cast.roles.get(role).pages(row.path()));
        }
        assertThat(cast.writer.all("/v1/memories?own=true")).isNotEmpty();
        String after = "";
        for (JsonNode items = Client.json("[{}]"); !items.isEmpty(); ) {
            items = cast.reviewer
                    .post("/v2/review/next", "{'workarea_id': '%s', 'limit': 200 %s}".formatted(cast.vault, after))
                    .ok()
                    .path("items");
            after = ", 'after': '"
                    + items.path(items.size() - 1).path("serve_id").asText() + "'";
        }
        assertThat(cast.writer.hits("{'query': 'ferry', 'include_own_held': true}"))
                .isNotEmpty();
        cast.reviewer.post("/v2/checks/run", "{}").ok();
        Stream.of("memories", "evidence")
                .forEach(kind -> assertThat(cast.admin.lines(cast.admin.export(Map.of("kind", kind))))
                        .last()
                        .asString()
                        .contains("\"type\":\"end\""));
        softly.assertThat(cast.admin.lines(cast.admin.export("{'kind': 'chain'}")))
                .as("the journal")
                .noneMatch(line -> line.contains(Scene.CONTENT) || line.contains("hw_"));
    }
}
