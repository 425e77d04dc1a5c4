package dev.heartwood.sso;

import dev.heartwood.access.Person;
import dev.heartwood.store.JournalledRow;
import dev.heartwood.store.Tx;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "issuer_assignment")
class AssignmentRow extends JournalledRow {
    private String issuer;

    @Column(name = "group_name")
    private @Nullable String groupName;

    @Column(name = "lifted_at")
    private @Nullable Timestamp liftedAt;

    protected AssignmentRow() {}

    AssignmentRow(Tx tx, NewAssignment request) {
        super(tx, UUID.randomUUID());
        this.issuer = request.issuer();
        this.groupName = request.group().orElse(null);
    }

    boolean admits(Person person) {
        return groupName == null || person.groups().contains(groupName);
    }

    void lift(Instant now) {
        liftedAt = Timestamp.from(now);
    }

    Assignment view() {
        return new Assignment(
                new AssignmentId(id()),
                tenant(),
                issuer,
                Optional.ofNullable(groupName),
                createdAt(),
                Optional.ofNullable(liftedAt).map(Timestamp::toInstant));
    }
}
