package dev.heartwood.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.client.LocalFailure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a credential is to carry. */
final class AccessOptions {
    static final String GRANT = "ROLE:WORKAREA";

    @Option(
            names = {"--role", "--roles"},
            split = ",",
            paramLabel = "ROLE",
            description = "reader, writer, reviewer or admin.")
    List<String> roles = new ArrayList<>();

    @Option(names = "--default-workarea", paramLabel = "WORKAREA", description = WorkareaNames.HELP)
    @Nullable
    String defaultWorkarea;

    @Option(names = "--grant", paramLabel = GRANT, description = "A role on a subtree. Repeatable.")
    List<String> grants = new ArrayList<>();

    @Option(
            names = "--deny",
            paramLabel = "WORKAREA",
            description = "A subtree that each --grant above it leaves out. Repeatable.")
    List<String> deny = new ArrayList<>();

    @Option(
            names = "--scope",
            split = ",",
            paramLabel = "SCOPE",
            description = "Such as observation:capture. A writer holds all four by default.")
    @Nullable
    List<String> scopes;

    @Option(names = "--recall-own-held", description = "Recall includes the principal's own held memories by default.")
    boolean recallOwnHeld;

    static ObjectNode grant(ClientCommand command, String text) {
        String[] parts = text.split(":", 2);
        if (parts.length < 2) {
            throw new LocalFailure("A grant is ROLE:WORKAREA, such as reader:main.");
        }
        return ClientCommand.body().put("role", parts[0]).put("workarea_id", command.workareaId(parts[1]));
    }

    ObjectNode json(ClientCommand command) {
        ObjectNode request = ClientCommand.body().put("recall_own_held", recallOwnHeld);
        ArrayNode held = request.putArray("roles");
        roles.forEach(held::add);
        List<ObjectNode> given =
                grants.stream().map(text -> grant(command, text)).toList();
        given.forEach(grant -> {
            held.add(grant.path("role"));
            request.withArray("grants").add(grant);
        });
        roles.stream()
                .filter(role -> !given.isEmpty()
                        && given.stream()
                                .noneMatch(grant -> grant.path("role").asText().equals(role)))
                .findFirst()
                .ifPresent(role -> {
                    throw new LocalFailure("With --grant, a role holds only where it is granted. Add --grant " + role
                            + ":WORKAREA, or leave that role out.");
                });
        for (String name : deny) {
            String id = command.workareaId(name);
            List<ObjectNode> above = given.stream()
                    .filter(grant -> command.paths()
                            .isBeneath(id, grant.path("workarea_id").asText()))
                    .toList();
            if (above.isEmpty()) {
                throw new LocalFailure("--deny " + name + " is beneath no --grant.");
            }
            above.forEach(grant -> grant.withArray("deny").add(id));
        }
        if (defaultWorkarea != null) {
            request.put("default_workarea_id", command.workareaId(defaultWorkarea));
        }
        if (scopes != null) {
            scopes.forEach(request.putArray("scopes")::add);
        }
        return request;
    }
}
