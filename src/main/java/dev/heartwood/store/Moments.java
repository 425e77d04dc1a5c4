package dev.heartwood.store;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Times in the results of native queries, as numbers, because JPA providers disagree on their Java type. */
public final class Moments {
    private Moments() {}

    public static Sql of(String expression) {
        return Sql.of("(extract(epoch from " + expression + ") * 1000000)::bigint");
    }

    public static Instant read(Object value) {
        return Instant.EPOCH.plus((Long) value, ChronoUnit.MICROS);
    }
}
