package dev.heartwood.proposal;

import dev.heartwood.access.Caller;
import dev.heartwood.json.Identifier;
import dev.heartwood.json.Json;
import dev.heartwood.store.JournalledRow;
import dev.heartwood.store.Tx;
import dev.heartwood.workarea.Rung;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "proposal")
class ProposalRow extends JournalledRow {
    private static final String PURPOSE = "proposal";

    private String kind;
    private String state;
    private String proposer;

    @Column(name = "from_id")
    private UUID fromId;

    @Column(name = "to_id")
    private UUID toId;

    @Column(name = "to_status")
    private @Nullable String toStatus;

    private byte[] words;

    @Column(name = "decided_by")
    private @Nullable String decidedBy;

    /** What is proposed. A transition leads from its workarea to itself. */
    record Subject(
            Proposal.ProposalKind kind, Identifier from, Identifier to, Optional<Rung> toStatus, Wording wording) {}

    protected ProposalRow() {}

    ProposalRow(Tx tx, Caller proposer, Subject subject) {
        super(tx, UUID.randomUUID());
        this.kind = Json.name(subject.kind());
        this.state = Json.name(Proposal.ProposalState.PENDING);
        this.proposer = proposer.principal();
        this.fromId = subject.from().value();
        this.toId = subject.to().value();
        this.toStatus = subject.toStatus().map(Json::name).orElse(null);
        this.words = tx.keys().seal(PURPOSE, id(), Json.bytes(subject.wording()));
    }

    void decide(Caller decider, Proposal.ProposalState decision) {
        decidedBy = decider.principal();
        state = Json.name(decision);
    }

    Proposal view(Tx tx) {
        Wording wording =
                words.length == 0 ? Wording.ERASED : Json.read(tx.keys().open(PURPOSE, id(), words), Wording.class);
        Optional<Rung> rung = Optional.ofNullable(toStatus).map(name -> Json.constant(Rung.class, name));
        return new Proposal(
                new ProposalId(id()),
                Json.constant(Proposal.ProposalKind.class, kind),
                Json.constant(Proposal.ProposalState.class, state),
                proposer,
                fromId,
                rung.isPresent() ? Optional.empty() : Optional.of(toId),
                rung,
                wording.label(),
                wording.note(),
                createdAt(),
                Optional.ofNullable(decidedBy));
    }
}
