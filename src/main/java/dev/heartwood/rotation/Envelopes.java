package dev.heartwood.rotation;

import dev.heartwood.problem.Require;
import dev.heartwood.seal.Sealer;
import dev.heartwood.store.Sql;
import dev.heartwood.store.Tx;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** One column of sealed records. Only the wrapped key at the front of each is read or changed. */
record Envelopes(String table, String column) {
    private static final int RECORDS_AT_A_TIME = 200;
    private static final long BYTES_A_TRANSACTION = 16L * Require.MIB;

    /** {@code last} is the last id that was looked at. {@code stale} counts those that needed the new key. */
    record Progress(Optional<UUID> last, int stale) {}

    /** Taken from the catalogue, so that a new table cannot be forgotten and left unreadable. */
    static List<Envelopes> all(Tx tx) {
        return tx.values(Object[].class, Sql.of("""
                select quote_ident(c.relname), quote_ident(a.attname) from pg_class c join pg_attribute a on a.attrelid = c.oid
                where c.relkind = 'r' and c.relrowsecurity and c.relnamespace = (select relnamespace from pg_class where oid = 'tenant_key'::regclass)
                  and a.atttypid = 'bytea'::regtype and not a.attisdropped and c.relname not in ('tenant_key', 'journal_checkpoint')
                order by 1, 2
                """)).stream()
                .map(row -> new Envelopes((String) row[0], (String) row[1]))
                .toList();
    }

    /** Passes over a row that another transaction has locked, rather than risk a deadlock. The next pass finds it. */
    Progress rewrapAfter(Tx tx, UUID after) {
        String wrappedKey = "substring(" + column + " from 2 for " + Sealer.WRAPPED_BYTES + ")";
        List<Object[]> rows = tx.values(
                Object[].class,
                Sql.of("""
                select id, %3$s, coalesce(octet_length(%2$s), 0) from %1$s where tenant_id = ? and id = any(array(
                  select id from %1$s where tenant_id = ? and id > ? order by id limit ?)) order by id
                """.formatted(table, column, wrappedKey), tx.tenant(), tx.tenant(), after, RECORDS_AT_A_TIME));
        Optional<UUID> last = Optional.empty();
        int stale = 0;
        long bytes = 0;
        for (Object[] row : rows) {
            if (bytes > BYTES_A_TRANSACTION && !last.equals(Optional.of((UUID) row[0]))) {
                break;
            }
            last = Optional.of((UUID) row[0]);
            if ((Integer) row[2] == 0) {
                continue;
            }
            byte[] rewrapped = tx.keys().rewrap((byte[]) row[1]);
            if (!Arrays.equals(rewrapped, (byte[]) row[1])) {
                stale++;
                bytes += (Integer) row[2];
                tx.execute(Sql.of("""
                        update %1$s set %2$s = overlay(%2$s placing ? from 2) where ctid = any(array(
                          select ctid from %1$s where tenant_id = ? and id = ? and %3$s = ? for no key update skip locked))
                        """.formatted(table, column, wrappedKey), rewrapped, tx.tenant(), row[0], row[1]));
            }
        }
        return new Progress(last, stale);
    }
}
