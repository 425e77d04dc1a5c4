package dev.heartwood.sso;

import dev.heartwood.access.Person;
import dev.heartwood.problem.Require;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public record NewAssignment(
        @Schema(description = "A trusted issuer, or `container` for callers that the application server authenticates.")
        String issuer,

        Optional<String> group) {
    public NewAssignment {
        issuer = Require.label("issuer", issuer);
        group = group.map(name -> Require.name("group", name));
        Person.requireGroupsUsable(issuer, group);
    }
}
