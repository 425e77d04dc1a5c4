package dev.heartwood.access;

import dev.heartwood.json.Json;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import dev.heartwood.store.Actor;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(
        description =
                "What a new key is to carry. Without `grants`, it holds each role on its default workarea, or on the root if it has none.")
public record KeyRequest(
        String principal,
        HeldBy heldBy,
        @Schema(required = true) List<Role> roles,
        Optional<WorkareaId> defaultWorkareaId,
        Optional<List<Grant>> grants,

        @Schema(description = "If omitted, a writer holds all four, and other roles none.")
        Optional<List<Scope>> scopes,

        boolean recallOwnHeld,
        Optional<Instant> expiresAt,

        @Schema(minimum = "1", description = "On each node. The server's own limit still holds.")
        Optional<Integer> requestsPerMinute) {

    public KeyRequest {
        principal = Require.name("principal", principal);
        if (principal.equals(Actor.SERVER.principal())) {
            throw Refusal.invalid("principal", "is what the journal calls the server itself. Choose another name.");
        }
        roles = roles.stream().distinct().sorted().toList();
        grants = grants.map(given -> Require.atMost("grants", given, 100));
        requestsPerMinute =
                requestsPerMinute.map(rate -> Require.between("requests_per_minute", rate, 1, Integer.MAX_VALUE));
        if (roles.isEmpty()) {
            throw Refusal.invalid("roles", "must name at least one of reader, writer, reviewer and admin.");
        }
        if (roles.contains(Role.OPERATOR) && roles.size() > 1) {
            throw Refusal.invalid("roles", "cannot combine operator with another role.");
        }
        if (roles.contains(Role.ADMIN) && heldBy == HeldBy.AGENT) {
            throw Refusal.invalid("roles", "cannot include admin for a key held by an agent.");
        }
        // An empty list must not fall back to the default, which may be the whole tenant.
        if (grants.filter(List::isEmpty).isPresent()) {
            throw Refusal.invalid("grants", "must have at least one grant, or be left out.");
        }
        if (!roles.containsAll(
                grants.stream().flatMap(List::stream).map(Grant::role).toList())) {
            throw Refusal.invalid("grants", "can only give roles that are listed in `roles`.");
        }
    }

    /** The first key of a tenant or of the server, which a person holds. */
    public static KeyRequest founding(Role role) {
        return new KeyRequest(
                Json.name(role),
                HeldBy.HUMAN,
                List.of(role),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                false,
                Optional.empty(),
                Optional.empty());
    }

    List<Scope> scopesOrDefault() {
        return scopes.orElse(roles.contains(Role.WRITER) ? List.of(Scope.values()) : List.of()).stream()
                .distinct()
                .sorted()
                .toList();
    }

    List<Grant> grantsOr(Supplier<WorkareaId> root) {
        return grants.orElseGet(() -> {
            WorkareaId home = defaultWorkareaId.orElseGet(root);
            return roles.stream().map(role -> new Grant(role, home, List.of())).toList();
        });
    }
}
