package dev.heartwood.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.client.Api;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "proposals", description = "List, ratify and decline proposals.")
final class ProposalsCommand extends ClientCommand {
    @Command(description = "List proposals, oldest first.")
    void list(
            @Option(
                            names = "--state",
                            defaultValue = "pending",
                            paramLabel = "STATE",
                            description = "pending (the default), ratified or declined.")
                    String state) {
        table(this, api().list("/v2/proposals?state=" + Api.encode(state)));
    }

    @Command(description = "Ratify another principal's proposal, as a human reviewer.")
    void ratify(
            @Parameters(paramLabel = "PROPOSAL_ID") UUID id,
            @Option(names = "--reason", paramLabel = "TEXT", description = "Kept with the event.") @Nullable
                    String reason) {
        say(api().post("/v2/proposals/" + id + "/ratify", body().put("reason", reason)), "Ratified.");
    }

    @Command(description = "Decline a proposal.")
    void decline(
            @Parameters(paramLabel = "PROPOSAL_ID") UUID id,
            @Option(names = "--reason", paramLabel = "TEXT", description = "Kept with the event.") @Nullable
                    String reason) {
        say(api().post("/v2/proposals/" + id + "/decline", body().put("reason", reason)), "Declined.");
    }

    static void announce(ClientCommand command, JsonNode proposal) {
        command.say(
                proposal,
                "Proposed. Another human reviewer can run: heartwood proposals ratify "
                        + proposal.path("proposal_id").asText());
    }

    static void table(ClientCommand command, List<JsonNode> proposals) {
        command.terminal()
                .list(proposals, List.of("ID", "KIND", "PROPOSER", "FROM", "LABEL", "TO", "NOTE"), proposal -> {
                    UnaryOperator<String> end =
                            field -> proposal.path("kind").asText().equals("claim_edge")
                                    ? proposal.path(field).asText()
                                    : command.paths().of(proposal.path(field).asText());
                    return List.of(
                            proposal.path("proposal_id").asText(),
                            proposal.path("kind").asText(),
                            proposal.path("proposer").asText(),
                            end.apply("from_id"),
                            proposal.path("label").asText(),
                            proposal.has("to_id")
                                    ? end.apply("to_id")
                                    : proposal.path("to_status").asText(),
                            proposal.path("note").asText());
                });
    }
}
