package dev.heartwood.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.ServerTest;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SimulationsIT extends ServerTest {
    private String simulation;
    private String blue;

    @BeforeEach
    void start() {
        blue = company.served("{'text': 'The ferry is blue.', 'claim_key': 'colour'}");
        simulation = admin.post("/v2/simulations", Map.of("label", "Repaint", "audience", List.of(agent.keyId())))
                .expect(201)
                .path("simulation_id")
                .asText();
    }

    @Test
    void anOutsiderSeesExactlyWhatItWouldWithoutIt() {
        String fare = company.fact("The ferry costs 3 euros.");
        Client sameAuthor = company.agent("agent", company.main);
        Supplier<List<String>> views = () -> Stream.of(otherAgent, sameAuthor)
                .flatMap(outsider -> Stream.of(
                        outsider.recall("{'query': 'red ferry colour', 'include_own_held': true}"),
                        outsider.get("/v1/memories").ok(),
                        outsider.get("/v1/memories?own=true").ok(),
                        outsider.get("/v2/memories/" + blue).ok(),
                        outsider.events(),
                        outsider.get("/v2/simulations").ok()))
                .map(Object::toString)
                .toList();
        List<String> before = views.get();

        String red = company.approve(agent.supersede(blue, simulated("The ferry is red, a red ferry.")));
        company.served(Map.of("text", "Speak of the red ferry.", "kind", "steering", "simulation_id", simulation));
        company.approve(agent.supersede(fare, Map.of("retire", true, "simulation_id", simulation)));
        agent.submit(simulated("A held red ferry."));

        assertThat(views.get()).isEqualTo(before);
        otherAgent.get("/v1/memories/" + red).refused(404, "access.not_found");
        otherAgent.post("/v1/memories", simulated("x")).refused(404, "access.not_found");
        assertThat(agent.find("ferry")).containsExactly(red);
        assertThat(agent.list("?kind=memory")).containsExactly(red);
        assertThat(agent.recall("{'query': 'ferry'}").path("steering")).hasSize(1);
        assertThat(otherAgent
                        .memory(company.approve(otherAgent.supersede(blue, "{'text': 'The ferry is green.'}")))
                        .path("version")
                        .asInt())
                .isEqualTo(2);
        assertThat(agent.find("ferry")).containsExactly(red);
    }

    @Test
    void whateverFollowsFromItIsSimulatedToo() {
        String red = company.approve(agent.supersede(blue, simulated("The ferry is red.")));
        String other = admin.post("/v2/simulations", Map.of("label", "Other", "audience", List.of(agent.keyId())))
                .expect(201)
                .path("simulation_id")
                .asText();

        String derived = agent.submit(Map.of("text", "So it is bright.", "derives_from", List.of(red)));
        String pink = agent.supersede(red, "{'text': 'The ferry is pink.'}");

        assertThat(Stream.of(derived, pink))
                .allMatch(id -> agent.memory(id).path("simulation_id").asText().equals(simulation));
        assertThat(reviewer.next(company.root, 9).at("/1/replaces/text").asText())
                .isEqualTo("The ferry is red.");
        agent.post("/v1/memories", Map.of("text", "x", "derives_from", List.of(red), "simulation_id", other))
                .invalid("simulation_id");
        agent.post("/v1/memories/" + blue + "/supersede", simulated("x")).refused(409, "submission.tip_conflict");
        agent.post("/v2/claim-edges", Map.of("from_artifact_id", blue, "to_artifact_id", red, "label", "x"))
                .invalid("to");
        company.approve(pink);
        admin.post("/v2/memories/" + red + "/tip-override", "{}").refused(409, "lifecycle.state_conflict");
        assertThat(agent.find("ferry")).containsExactly(pink);
    }

    @Test
    void theAudienceAddsNoGrantsAndEndingDemotesItAll() {
        String red = company.approve(agent.supersede(blue, simulated("The ferry is red.")));
        String held = agent.submit(simulated("Held."));
        Client elsewhere = company.agent("elsewhere", company.workarea("pier", company.root));
        String route = "/v2/simulations/" + simulation;
        admin.post(route + "/audience", Map.of("add", List.of(otherAgent.keyId(), elsewhere.keyId())))
                .ok();

        elsewhere.get("/v1/memories/" + red).refused(404, "access.not_found");
        JsonNode preview = admin.post(route + "/end", "{'dry_run': true}").ok();
        assertThat(List.of(
                        preview.at("/demoted_ids/0").asText(),
                        preview.at("/withdrawn_ids/0").asText()))
                .containsExactly(red, held);
        assertThat(otherAgent.find("ferry")).containsExactly(red);

        admin.post(route + "/end", "{}").ok();
        assertThat(otherAgent.find("ferry")).containsExactly(blue);
        assertThat(reviewer.next(company.root, 1)).isEmpty();
        agent.post("/v1/memories", simulated("x")).refused(409, "lifecycle.state_conflict");
    }

    @Test
    void anAdminOfASubtreeSeesTheEventsOfItsOwnSimulationsAlone() {
        Client local = company.key(Map.of(
                "principal",
                "local",
                "held_by",
                "human",
                "roles",
                List.of("admin"),
                "default_workarea_id",
                company.main));
        String own = local.post("/v2/simulations", "{'label': 'Own'}")
                .expect(201)
                .path("simulation_id")
                .asText();

        Stream.of(own, simulation)
                .forEach(
                        id -> admin.post("/v2/simulations/" + id + "/end", "{}").ok());

        assertThat(local.events().toString()).contains("simulation.ended").doesNotContain(simulation);
    }

    private Map<String, String> simulated(String text) {
        return Map.of("text", text, "simulation_id", simulation);
    }
}
