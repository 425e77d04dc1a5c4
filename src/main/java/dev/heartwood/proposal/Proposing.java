package dev.heartwood.proposal;

import dev.heartwood.access.Access;
import dev.heartwood.access.Bans;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Tree;
import dev.heartwood.access.Verb;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.idempotency.Answer;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.idempotency.Receipts;
import dev.heartwood.idempotency.Replay;
import dev.heartwood.json.Identifier;
import dev.heartwood.memory.Version;
import dev.heartwood.memory.Visibility;
import dev.heartwood.problem.Refusal;
import dev.heartwood.store.Transactions;
import dev.heartwood.store.Tx;
import dev.heartwood.workarea.Ladder;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Making proposals. The proposer needs its role at the near end, and must be able to read the far one. */
@Singleton
public class Proposing {
    private final Transactions transactions;

    @Inject
    Proposing(Transactions transactions) {
        this.transactions = transactions;
    }

    public Answer<Proposal> claimEdge(Caller caller, NewClaimEdge edge, Optional<IdempotencyKey> key) {
        Access.require(caller, Verb.PROPOSE);
        requireTwoEnds(edge.fromArtifactId(), edge.toArtifactId());
        Wording wording = Wording.checked(Optional.of(edge.label()), edge.note());
        return propose(
                caller,
                key,
                new ProposalRow.Subject(
                        Proposal.ProposalKind.CLAIM_EDGE,
                        edge.fromArtifactId(),
                        edge.toArtifactId(),
                        Optional.empty(),
                        wording),
                tx -> {
                    Version from = Visibility.require(tx, caller, edge.fromArtifactId(), Visibility.citable(caller));
                    Version to = Visibility.require(tx, caller, edge.toArtifactId(), Visibility.citable(caller));
                    if (to.simulation().isPresent() && !to.simulation().equals(from.simulation())) {
                        throw Refusal.invalid(
                                "to", "is simulated, so only a memory of the same simulation can have an edge to it.");
                    }
                    Access.require(
                            caller, Verb.PROPOSE, Tree.site(tx, from.workarea()).place());
                    return from.workarea();
                });
    }

    public Answer<Proposal> workareaEdge(
            Caller caller, WorkareaId from, NewWorkareaEdge edge, Optional<IdempotencyKey> key) {
        Access.require(caller, Verb.PROPOSE);
        requireTwoEnds(from, edge.toWorkareaId());
        Wording wording = Wording.checked(Optional.of(edge.label()), edge.note());
        return propose(
                caller,
                key,
                new ProposalRow.Subject(
                        Proposal.ProposalKind.WORKAREA_EDGE, from, edge.toWorkareaId(), Optional.empty(), wording),
                tx -> {
                    Access.require(tx, caller, Verb.PROPOSE, from);
                    Access.require(tx, caller, Verb.READ, edge.toWorkareaId());
                    return from;
                });
    }

    public Answer<Proposal> transition(Caller admin, WorkareaId id, NewTransition step, Optional<IdempotencyKey> key) {
        Access.require(admin, Verb.ADMINISTER);
        return propose(
                admin,
                key,
                new ProposalRow.Subject(
                        Proposal.ProposalKind.TRANSITION,
                        id,
                        id,
                        Optional.of(step.to()),
                        Wording.checked(Optional.empty(), step.note())),
                tx -> {
                    Access.requireWhole(tx, admin, id);
                    Ladder.requireStep(tx, id, step.to());
                    return id;
                });
    }

    /** {@code check} refuses what may not be proposed, and gives the workarea that would change. */
    private Answer<Proposal> propose(
            Caller caller, Optional<IdempotencyKey> key, ProposalRow.Subject subject, Function<Tx, WorkareaId> check) {
        return transactions.call(caller.tenant(), tx -> {
            Replay<Proposal, ProposalId> replay = new Replay<>(
                    "propose",
                    ProposalId.class,
                    Proposal::proposalId,
                    id -> tx.find(ProposalRow.class, id).orElseThrow().view(tx));
            return Receipts.once(tx, caller.keyId(), key, subject, replay, () -> {
                ProposalRow row = new ProposalRow(tx, caller, subject);
                tx.chain().lock();
                Bans.requireNone(tx, caller);
                Tree.lockForChange(tx, check.apply(tx));
                tx.create(
                        row,
                        caller.actor(),
                        "proposal.made",
                        Map.of(
                                "kind",
                                subject.kind(),
                                "from",
                                subject.from(),
                                "to",
                                subject.to(),
                                "to_status",
                                subject.toStatus()));
                return row.view(tx);
            });
        });
    }

    private static void requireTwoEnds(Identifier from, Identifier to) {
        if (from.equals(to)) {
            throw Refusal.invalid("to", "must differ from the edge's other end.");
        }
    }
}
