package dev.heartwood.memory;

import dev.heartwood.access.Bans;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Tree;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.store.Tx;
import java.util.Collection;
import java.util.Optional;

/**
 * A change that one principal submits in another's name. It passes the ordinary gate.
 *
 * @param replaces a tip, or a held version of the author's
 * @param submission without one, it retires what it replaces
 * @param edited whether the submitter had a hand in it, and so is an author too
 */
public record Amendment(
        String author,
        WorkareaId workarea,
        Optional<Version> replaces,
        Optional<Submission> submission,
        boolean edited) {
    /** Withdraws {@code outdated}, which are the author's held versions. */
    public Memory hold(Tx tx, Caller submitter, Collection<Version> outdated) {
        Bans.requireNone(tx, submitter);
        Caller named = submitter.onBehalfOf(author);
        return Admission.run(tx, named, admission -> {
            if (submission.isEmpty()) {
                admission.holdRetirement(replaces.orElseThrow(), Optional.empty());
            } else if (replaces.isPresent()) {
                admission.holdSuccessor(replaces.get(), submission.get());
            } else {
                admission.holdClaim(workarea, submission.get());
            }
            Version version = admission.last();
            if (edited) {
                version.setEditor(submitter.principal());
            }
            // A private workarea's memories stay held, so there the author's own words take effect at once, as always.
            boolean asItsOwn = !edited
                    && version.kind() != Kind.STEERING
                    && Tree.site(tx, workarea).isPrivate();
            if (!asItsOwn && !submitter.principal().equals(author)) {
                version.withhold();
            }
            outdated.forEach(old -> Lifecycle.withdraw(tx, named, old));
            return version.view(tx);
        });
    }
}
