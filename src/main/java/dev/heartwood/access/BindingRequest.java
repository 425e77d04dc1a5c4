package dev.heartwood.access;

import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "Gives a subject or a group what a key would carry. Without `roles`, it only denies.")
public record BindingRequest(
        @Schema(description = "May be left out if the tenant has only one.")
        Optional<String> issuer,

        Optional<String> subject,
        Optional<String> group,

        @Schema(
                description =
                        "The subject's name here, which its keys must have too. Its first request fixes it for good.")
        Optional<String> principal,

        List<Role> roles,
        Optional<WorkareaId> defaultWorkareaId,
        Optional<List<Grant>> grants,

        @Schema(description = "Subtrees that are closed whatever other bindings grant. Needs an admin at the root.")
        List<WorkareaId> denials,

        Optional<List<Scope>> scopes,
        boolean recallOwnHeld,
        Optional<Instant> expiresAt,
        @Schema(minimum = "1") Optional<Integer> requestsPerMinute) {

    public BindingRequest {
        issuer = issuer.map(name -> Require.label("issuer", name));
        subject = subject.map(name -> Require.name("subject", name));
        group = group.map(name -> Require.name("group", name));
        principal = principal.map(name -> Require.name("principal", name));
        denials = Require.atMost("denials", denials, 100);
        if (subject.isPresent() == group.isPresent()) {
            throw Refusal.invalid("subject", "or `group` must be given, and not both.");
        }
        if (group.isPresent() && principal.isPresent()) {
            throw Refusal.invalid("principal", "cannot be given for a group, whose members each have their own.");
        }
        boolean gives = defaultWorkareaId.isPresent()
                || grants.isPresent()
                || scopes.isPresent()
                || recallOwnHeld
                || requestsPerMinute.isPresent();
        if (roles.isEmpty() && (denials.isEmpty() || gives)) {
            throw Refusal.invalid("roles", "must name at least one role, unless the binding only has `denials`.");
        }
    }

    /** The person's key that would carry the same, unless this only denies. */
    Optional<KeyRequest> asKey() {
        return roles.isEmpty()
                ? Optional.empty()
                : Optional.of(new KeyRequest(
                        subject.or(() -> group).orElseThrow(),
                        HeldBy.HUMAN,
                        roles,
                        defaultWorkareaId,
                        grants,
                        scopes,
                        recallOwnHeld,
                        expiresAt,
                        requestsPerMinute));
    }
}
