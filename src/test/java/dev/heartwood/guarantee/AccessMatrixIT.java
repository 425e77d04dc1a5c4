package dev.heartwood.guarantee;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.guarantee.Request.Answer;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Effort;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.ServerTest;
import dev.heartwood.testing.TestDatabase;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Every operation and tool, called by every kind of caller. */
class AccessMatrixIT extends ServerTest {
    private final SoftAssertions softly = new SoftAssertions();

    private Cast cast;
    private int calls;

    @Test
    void everyOperationAndToolHasARow() throws IOException {
        Stream<String> operations =
                anonymous.contract().routes().stream().map(route -> Row.signature(route.method(), route.path()));
        Stream<String> tools = new Mcp(Cast.everything(company, "all"))
                .toolNames().stream().map(name -> Row.signature(Row.TOOL, name));

        assertThat(Row.all()).allMatch(row -> row.isOpen() || row.marks().contains("+"));
        assertThat(Row.all().stream().map(Row::signature))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(operations, tools).toList());
    }

    @Test
    void eachCallerGetsWhatTheRowSays() throws IOException {
        try (Cast players = new Cast(operator)) {
            cast = players;
            Client revoked = Cast.everything(cast.company, "revoked");
            cast.admin.post("/v2/keys/" + revoked.keyId() + "/revoke", "{}").ok();
            Client denied = Cast.everything(cast.company, "denied");
            cast.admin
                    .post("/v2/keys/" + denied.keyId() + "/denials", Map.of("workarea_id", cast.vault))
                    .ok();
            Client foreigner = Cast.everything(company, "writer");

            // With one of everything in place, each listing has something that it could leak.
            Scene scene = new Scene(cast);
            Row.all().forEach(row -> row.things(anonymous.contract()).forEach(scene::get));
            for (Row row : Row.all()) {
                Request request = row.request(anonymous.contract(), scene);
                if (row.isOpen()) {
                    softly.assertThat(call(request, anonymous).text())
                            .as("%s without a key", row)
                            .doesNotContain("auth.missing");
                    continue;
                }
                long before = changes();
                refused(request, anonymous, 401, "auth.missing");
                refused(request, revoked, 401, "auth.invalid");
                refusedRoles(row, request);
                shutOut(row, request, scene, denied, "a denied key");
                shutOut(row, request, scene, foreigner, "another tenant");
                softly.assertThat(changes())
                        .as("changes that refused callers of %s made", row)
                        .isEqualTo(before);
                allowedRoles(row, scene);
            }
        }
        softly.assertAll();
        Effort.report("operations and tools in the matrix", Row.all().size());
        Effort.report("calls in the matrix", calls);
    }

    private void refusedRoles(Row row, Request request) {
        for (int role = 0; role < cast.roles.size(); role++) {
            if (row.marks().charAt(role) == '-') {
                refused(request, cast.roles.get(role), 403, "access.verb_ceiling");
            } else if (row.marks().charAt(role) == '?') {
                softly.assertThat(call(request, cast.roles.get(role)).status())
                        .as("%s as role %d", row, role)
                        .isIn(403, 404);
            }
        }
    }

    private void allowedRoles(Row row, Scene shared) {
        for (int role = 0; role < cast.roles.size(); role++) {
            if (row.marks().charAt(role) == '+') {
                Client caller = cast.roles.get(role);
                Answer answer = call(
                        row.request(anonymous.contract(), row.method().equals("GET") ? shared : new Scene(cast)),
                        caller);
                softly.assertThat(answer.succeeded())
                        .as("%s as role %d: %s", row, role, answer)
                        .isTrue();
                softly.assertThat(answer.text()).as("%s as role %d", row, role).doesNotContain("\"error\"");
                if (!caller.equals(cast.writer) && !caller.equals(cast.reviewer)) {
                    softly.assertThat(answer.text())
                            .as("%s as role %d", row, role)
                            .doesNotContainPattern(
                                    caller.equals(cast.operator) ? Scene.CONTENT + "(unripe|[0-9])" : Scene.UNSHARED);
                }
            }
        }
    }

    /** The caller has every role, but not here. It learns nothing, not even whether what it names exists. */
    private void shutOut(Row row, Request original, Scene scene, Client caller, String who) {
        Request request = original.replacing(Scene.CONTENT, "theirown");
        Answer answer = call(request, caller);
        softly.assertThat(answer.text()).as("%s as %s", row, who).doesNotContain(Scene.CONTENT);
        scene.things().forEach((name, id) -> {
            if (!name.equals("tenant") && !name.equals("issuer") && !(request.path() + request.body()).contains(id)) {
                softly.assertThat(answer.text())
                        .as("<%s> in %s as %s", name, row, who)
                        .doesNotContain(id);
            }
        });

        List<String> named = row.things(anonymous.contract()).stream()
                .filter(name -> !name.equals("issuer"))
                .map(scene::get)
                .distinct()
                .toList();
        if (!named.isEmpty() && !(named.equals(List.of(cast.company.id)) && who.contains("denied"))) {
            Request astray = request;
            String expected = answer.appearance();
            for (String id : named) {
                String missing = id.substring(0, id.length() - 1) + (id.endsWith("0") ? "1" : "0");
                astray = astray.replacing(id, missing);
                expected = expected.replace(id, missing);
            }
            softly.assertThat(call(astray, caller).appearance())
                    .as("%s of what does not exist, as %s", row, who)
                    .isEqualTo(expected);
        }
    }

    private void refused(Request request, Client caller, int status, String code) {
        softly.assertThat(call(request, caller).appearance())
                .as("%s", request)
                .startsWith(status + " ")
                .contains(code)
                .doesNotContain(Scene.CONTENT);
    }

    /** Background work has no key. An upload is opened in no workarea, so the denied key may open its own. */
    private long changes() {
        return Long.parseLong(
                TestDatabase.sql("""
                select count(*) from journal_entry
                where tenant_id = '%s' and entry::json -> 'event' ->> 'key_id' is not null and type <> 'attachment.opened'
                """.formatted(cast.company.id)).get(0).get(0));
    }

    private Answer call(Request request, Client caller) {
        calls++;
        return request.sendAs(caller);
    }
}
