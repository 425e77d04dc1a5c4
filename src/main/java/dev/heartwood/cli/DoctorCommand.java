package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
        name = "doctor",
        description = "Find what is stuck, and name the action that frees it. Exits 1 if anything is blocked.")
final class DoctorCommand extends ClientCommand implements Callable<Integer> {
    @Override
    public Integer call() {
        api().get("/readyz");
        JsonNode me = api().get("/v2/whoami");
        terminal()
                .line(api().url() + " is ready, and knows this key as "
                        + me.path("principal").asText() + ".");
        boolean admin =
                me.path("roles").valueStream().anyMatch(role -> role.asText().equals("admin"));
        JsonNode diagnosis = admin ? api().get("/v2/diagnosis") : ownTroubles(me);
        terminal().show(diagnosis, () -> {
            for (JsonNode trouble : paths().named(diagnosis).path("items")) {
                terminal()
                        .line((trouble.path("blocking").asBoolean() ? "BLOCKED" : "Note")
                                + (trouble.has("workarea_id")
                                        ? " in " + trouble.path("workarea_id").asText()
                                        : "") + ": " + trouble.path("detail").asText());
                terminal().line("  " + trouble.path("remedy").asText());
            }
            if (diagnosis.path("items").isEmpty()) {
                terminal().line("Nothing is stuck.");
            }
            if (!admin) {
                terminal()
                        .line(
                                "Only this key was checked. To check the queues too, use an admin's key, such as --as owner.");
            }
        });
        return diagnosis.findValues("blocking").stream().anyMatch(JsonNode::asBoolean) ? 1 : 0;
    }

    /** What keeps a key from using its roles in its default workarea. */
    private JsonNode ownTroubles(JsonNode me) {
        ObjectNode diagnosis = body();
        ArrayNode troubles = diagnosis.putArray("items");
        if (me.has("default_workarea_id")) {
            String key = me.path("key_id").asText();
            JsonNode rulings = api().get("/v2/keys/" + key + "/effective-access?workarea_id="
                            + me.path("default_workarea_id").asText())
                    .at("/items/0/verbs");
            for (JsonNode ruling : rulings) {
                String because = ruling.path("because").asText();
                String remedy = switch (because) {
                    case "granted", "role_missing" -> "";
                    case "banned" -> "An admin can lift the ban: heartwood bans lift PRINCIPAL";
                    case "frozen" -> "The workarea is validated. Ask an admin for a key with another default workarea.";
                    case "human_required" ->
                        "An admin can let its verdicts count: heartwood workareas policy WORKAREA --non-human-reviewers";
                    default -> "An admin can grant it: heartwood keys grant " + key + " ROLE:WORKAREA";
                };
                if (!remedy.isEmpty()) {
                    troubles.addObject()
                            .put("kind", because)
                            .put("blocking", true)
                            .put(
                                    "detail",
                                    "This key cannot " + ruling.path("verb").asText() + " in its default workarea ("
                                            + because + ").")
                            .put("remedy", remedy);
                }
            }
        }
        return diagnosis;
    }
}
