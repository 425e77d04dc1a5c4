package dev.heartwood.access;

import static java.util.stream.Collectors.joining;

import dev.heartwood.json.Json;
import java.util.List;

/** What can be asked of Heartwood, and the roles that can ever ask it. */
public enum Verb {
    IDENTIFY(Role.values()),
    READ(Role.READER, Role.WRITER, Role.REVIEWER, Role.ADMIN),
    SUBMIT(Role.WRITER),
    PROPOSE(Role.WRITER, Role.ADMIN),
    REVIEW(Role.REVIEWER),
    REOPEN(Role.REVIEWER, Role.ADMIN),
    ADMINISTER(Role.ADMIN),
    OPERATE(Role.OPERATOR);

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<Role> roles;

    Verb(Role... roles) {
        this.roles = List.of(roles);
    }

    public boolean allows(Role role) {
        return roles.contains(role);
    }

    String roleNames() {
        return roles.stream().map(Json::name).collect(joining(" or "));
    }
}
