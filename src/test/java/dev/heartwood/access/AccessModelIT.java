package dev.heartwood.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.ServerTest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random trees, policies, grants and denials, against a model small enough to check by eye. */
class AccessModelIT extends ServerTest {
    private static final int WORKAREAS = 9;
    private static final int KEYS = 5;

    private final Map<String, String> parents = new HashMap<>();
    private final List<String> workareas = new ArrayList<>();
    private final Map<String, Boolean> ownPrivacy = new HashMap<>();
    private final Set<String> shared = new HashSet<>();
    private final List<Note> notes = new ArrayList<>();
    private Random random;

    private record Note(String id, String workarea, boolean steering, boolean approved, Optional<String> source) {}

    private record Granted(String top, List<String> deny) {}

    private record Holder(Client client, List<Granted> grants, List<String> denials) {}

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void everyViewAgreesWithTheModel(long seed) {
        random = new Random(seed);
        growTree();
        writeNotes();
        List<Holder> holders = IntStream.range(0, KEYS).mapToObj(this::issue).toList();
        holders.forEach(this::compare);
        reshape();
        holders.forEach(this::compare);
    }

    private List<String> path(String workarea) {
        return Stream.iterate(workarea, Objects::nonNull, parents::get).toList();
    }

    private boolean isPrivate(String workarea) {
        return path(workarea).stream()
                .filter(ownPrivacy::containsKey)
                .findFirst()
                .map(ownPrivacy::get)
                .orElse(false);
    }

    private boolean reads(Holder holder, String workarea) {
        List<String> path = path(workarea);
        return Collections.disjoint(path, holder.denials())
                && holder.grants().stream()
                        .anyMatch(grant -> path.contains(grant.top()) && Collections.disjoint(path, grant.deny()));
    }

    private boolean flowsTo(Note note, String target) {
        return path(target).contains(note.workarea())
                && (note.steering() || (shared.contains(note.workarea()) && !isPrivate(note.workarea())));
    }

    private boolean sees(Holder holder, Note note) {
        return note.approved()
                && workareas.stream()
                        .anyMatch(workarea -> reads(holder, workarea)
                                && (workarea.equals(note.workarea()) || flowsTo(note, workarea)));
    }

    private boolean covered(Holder holder, Note note, String target) {
        return note.approved()
                && reads(holder, note.workarea())
                && (note.workarea().equals(target)
                        || (path(note.workarea()).contains(target) && !isPrivate(note.workarea())));
    }

    private void compare(Holder holder) {
        Client client = holder.client();
        List<String> seen = ids(note -> sees(holder, note));
        for (Note note : notes) {
            assertThat(client.get("/v1/memories/" + note.id()).status())
                    .as("get %s", note)
                    .isEqualTo(seen.contains(note.id()) ? 200 : 404);
        }
        assertThat(client.events().stream()
                        .filter(event -> event.path("type").asText().matches("(memory|review)[.].*"))
                        .map(event -> event.path("type").asText()
                                + event.path("subject_id").asText()))
                .as("events")
                .containsExactlyInAnyOrderElementsOf(
                        seen.stream().map(id -> "memory.promoted" + id).toList());
        JsonNode graph = new Mcp(client)
                .ok(
                        "oml_graph",
                        Client.JSON
                                .valueToTree(Map.of("roots", ids(note -> true), "limit", 200))
                                .toString());
        assertThat(Client.ids(graph.path("memories"))).as("graph").containsExactlyInAnyOrderElementsOf(seen);
        assertThat(graph.path("links").findValuesAsText("from_artifact_id"))
                .as("links")
                .containsExactlyInAnyOrderElementsOf(ids(note -> seen.contains(note.id())
                        && note.source().filter(seen::contains).isPresent()));
        String key = client.keyId();
        workareas.forEach(target -> compare(holder, key, target));
    }

    private void compare(Holder holder, String key, String target) {
        Client client = holder.client().in(target);
        JsonNode ruling = admin.get("/v2/keys/" + key + "/effective-access?workarea_id=" + target)
                .ok()
                .at("/items/0/verbs/0");
        assertThat(ruling.path("allowed").asBoolean()).as("effective access").isEqualTo(reads(holder, target));
        assertThat(ruling.path("because").asText().equals("denial"))
                .isEqualTo(!Collections.disjoint(path(target), holder.denials()));
        if (!reads(holder, target)) {
            client.get("/v1/memories").refused(404, "access.not_found");
            client.post("/v1/memories/recall", "{'query': 'ferry'}").refused(404, "access.not_found");
            return;
        }
        assertThat(path(target)).contains(ruling.at("/grant/workarea_id").asText());
        assertThat(client.list("?limit=200"))
                .as("list")
                .containsExactlyInAnyOrderElementsOf(ids(note -> covered(holder, note, target)));
        JsonNode recalled = client.recall("{'query': 'ferry', 'k': 100}");
        assertThat(Client.ids(recalled.path("hits")))
                .as("hits")
                .containsExactlyInAnyOrderElementsOf(ids(note -> note.approved()
                        && !note.steering()
                        && (covered(holder, note, target) || flowsTo(note, target))));
        assertThat(Client.ids(recalled.path("steering")))
                .as("steering")
                .containsExactlyInAnyOrderElementsOf(
                        ids(note -> note.approved() && note.steering() && flowsTo(note, target)));
    }

    private void growTree() {
        workareas.add(company.main);
        parents.put(company.main, company.root);
        for (int i = 1; i < WORKAREAS; i++) {
            String parent = pick(workareas);
            String id = company.workarea("w" + i, parent);
            parents.put(id, parent);
            workareas.add(id);
        }
    }

    private void writeNotes() {
        List<String> approved = new ArrayList<>();
        for (String workarea : workareas) {
            for (boolean steering : List.of(false, false, true)) {
                Optional<String> source =
                        approved.isEmpty() || random.nextBoolean() ? Optional.empty() : Optional.of(pick(approved));
                approved.add(write(workarea, steering, true, source));
            }
        }
        company.approveAll();
        workareas.forEach(workarea -> write(workarea, random.nextBoolean(), false, Optional.of(pick(approved))));
        setPolicies();
    }

    private String write(String workarea, boolean steering, boolean approved, Optional<String> source) {
        String id = agent.in(workarea)
                .submit(Map.of(
                        "text",
                        "The ferry sails.",
                        "kind",
                        steering ? "steering" : "memory",
                        "derives_from",
                        source.stream().toList()));
        notes.add(new Note(id, workarea, steering, approved, source));
        return id;
    }

    private void setPolicies() {
        for (int i = 0; i < 3; i++) {
            String workarea = pick(workareas);
            boolean hide = random.nextInt(3) == 0;
            boolean share = !hide && random.nextInt(3) > 0;
            company.policy(workarea, "{'private': %s, 'shared_down': %s}".formatted(hide, share));
            ownPrivacy.put(workarea, hide);
            shared.remove(workarea);
            if (share) {
                shared.add(workarea);
            }
        }
    }

    private void reshape() {
        String moved = pick(workareas.subList(1, WORKAREAS));
        String parent = pick(workareas.stream()
                .filter(workarea -> !path(workarea).contains(moved))
                .toList());
        ownPrivacy.put(moved, isPrivate(moved));
        company.policy(moved, "{'private': %s, 'shared_down': false}".formatted(isPrivate(moved)));
        shared.remove(moved);
        admin.post("/v2/workareas/" + moved + "/reparent", Map.of("parent_id", parent))
                .ok();
        parents.put(moved, parent);
        setPolicies();
    }

    private Holder issue(int number) {
        List<Granted> grants = IntStream.range(0, 1 + random.nextInt(3))
                .mapToObj(i -> pick(workareas))
                .map(top -> new Granted(
                        top,
                        workareas.stream()
                                .filter(below ->
                                        !below.equals(top) && path(below).contains(top) && random.nextInt(4) == 0)
                                .toList()))
                .toList();
        Client client = company.key(Map.of(
                "principal",
                "reader" + number,
                "held_by",
                "agent",
                "roles",
                List.of("reader"),
                "grants",
                grants.stream()
                        .map(grant -> Map.of("role", "reader", "workarea_id", grant.top(), "deny", grant.deny()))
                        .toList()));
        List<String> denials = IntStream.range(0, random.nextInt(3))
                .mapToObj(i -> pick(workareas.subList(1, WORKAREAS)))
                .toList();
        denials.forEach(denied -> admin.post("/v2/keys/" + client.keyId() + "/denials", Map.of("workarea_id", denied))
                .ok());
        return new Holder(client, grants, denials);
    }

    private List<String> ids(Predicate<Note> wanted) {
        return notes.stream().filter(wanted).map(Note::id).toList();
    }

    private String pick(List<String> among) {
        return among.get(random.nextInt(among.size()));
    }
}
