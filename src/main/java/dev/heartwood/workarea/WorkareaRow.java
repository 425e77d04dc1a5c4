package dev.heartwood.workarea;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heartwood.access.Place;
import dev.heartwood.access.Tree;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.json.Json;
import dev.heartwood.memory.TermMode;
import dev.heartwood.problem.Refusal;
import dev.heartwood.store.JournalledRow;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.util.Optional;

/** Changes are made in SQL, for whole subtrees at once, so an instance is a snapshot. */
@Entity
@Table(name = "workarea")
class WorkareaRow extends JournalledRow {
    private static final String NAME = "workarea name";

    private String path;

    @Column(name = "name_digest")
    private String nameDigest;

    private byte[] name;
    private String status;

    @Column(name = "own_policy")
    private String ownPolicy;

    private int approvals;

    @Column(name = "non_human_reviewers")
    private boolean nonHumanReviewers;

    @Column(name = "held_expiry_seconds")
    private int heldExpirySeconds;

    @Column(name = "is_private")
    private boolean isPrivate;

    @Column(name = "shared_down")
    private boolean sharedDown;

    @Column(name = "vocabulary_mode")
    private String vocabularyMode;

    protected WorkareaRow() {}

    WorkareaRow(Tx tx, Place place, String name, Policy inherited, OwnPolicy own) {
        super(tx, place.id().value());
        Policy policy = inherited.inheritedWith(own);
        own.requireCoherent(policy);
        this.path = place.column();
        this.nameDigest = digest(tx, name);
        this.name = tx.keys().seal(NAME, place.id().value(), name.getBytes(UTF_8));
        this.status = Json.name(Rung.DEVELOPMENT);
        this.ownPolicy = Json.text(own);
        this.approvals = policy.approvals();
        this.nonHumanReviewers = policy.nonHumanReviewers();
        this.heldExpirySeconds = policy.heldExpirySeconds();
        this.isPrivate = policy.isPrivate();
        this.sharedDown = policy.sharedDown();
        this.vocabularyMode = Json.name(policy.vocabularyMode());
    }

    static WorkareaRow load(Tx tx, WorkareaId id) {
        return tx.snapshots(WorkareaRow.class, Tree.only(tx, id)).get(0);
    }

    static Optional<WorkareaRow> child(Tx tx, WorkareaId parent, String name) {
        return tx
                .snapshots(
                        WorkareaRow.class,
                        Sql.of(
                                "select * from workarea where tenant_id = ? and parent_id = ? and name_digest = ?",
                                tx.tenant(),
                                parent,
                                digest(tx, name)))
                .stream()
                .findFirst();
    }

    static String digest(Tx tx, String name) {
        return tx.keys().digest(NAME, name);
    }

    Place place() {
        return Place.parse(path);
    }

    Policy policy() {
        return new Policy(
                approvals,
                nonHumanReviewers,
                heldExpirySeconds,
                isPrivate,
                sharedDown,
                Json.constant(TermMode.class, vocabularyMode));
    }

    Workarea view(Tx tx) {
        if (name.length == 0) {
            throw Refusal.erased("workarea");
        }
        return new Workarea(
                new WorkareaId(id()),
                new String(tx.keys().open(NAME, id(), name), UTF_8),
                place().parent(),
                Json.constant(Rung.class, status),
                policy(),
                Json.read(ownPolicy, OwnPolicy.class),
                createdAt());
    }
}
