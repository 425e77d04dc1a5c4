package dev.heartwood.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.json.Identifier;
import java.util.Collection;
import java.util.Optional;
import java.util.UUID;

/** The reasons that people give for their acts. */
public final class Remarks {
    /** The fact of an event that holds the id of its reason. */
    public static final String FACT = "reason_id";

    private static final String PURPOSE = "remark";

    private Remarks() {}

    static UUID keep(Tx tx, Actor author, Identifier subject, String text) {
        UUID id = UUID.randomUUID();
        tx.execute(Sql.of(
                "insert into remark (tenant_id, id, subject, author, words) values (?, ?, ?, ?, ?)",
                tx.tenant(),
                id,
                subject,
                author.principal(),
                tx.keys().seal(PURPOSE, id, text.getBytes(UTF_8))));
        return id;
    }

    /** The reason for an event, unless it was erased. */
    public static Optional<String> of(Tx tx, JsonNode facts) {
        return Optional.ofNullable(facts.get(FACT))
                .map(id -> UUID.fromString(id.asText()))
                .flatMap(id -> tx
                        .values(
                                byte[].class,
                                Sql.of("select words from remark where tenant_id = ? and id = ?", tx.tenant(), id))
                        .stream()
                        .findFirst()
                        .map(envelope -> new String(tx.keys().open(PURPOSE, id, envelope), UTF_8)));
    }

    /** A reason may quote what it is about. */
    public static void eraseAbout(Tx tx, Collection<? extends Identifier> subjects) {
        erase(tx, Sql.anyId("subject", subjects));
    }

    public static void eraseBy(Tx tx, String principal) {
        erase(tx, Sql.of("author = ?", principal));
    }

    private static void erase(Tx tx, Sql condition) {
        tx.execute(Sql.of("delete from remark where tenant_id = ? and ?", tx.tenant(), condition));
    }
}
