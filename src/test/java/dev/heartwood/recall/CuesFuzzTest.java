package dev.heartwood.recall;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.fuzzing.Inputs;
import dev.heartwood.problem.Require;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CuesFuzzTest {
    private static final Set<String> SPEAKERS = Set.of("ann", "ann lee", "may", "a a a");
    private static final List<Instant> TIMES = Stream.of(
                    "0001-01-01T00:00:00Z", "2024-02-29T12:00:00Z", "9999-12-31T23:59:59Z")
            .map(Instant::parse)
            .toList();

    private final Inputs inputs = new Inputs(
            "on ¦in ¦of ¦the ¦during ¦May ¦feb. ¦sept ¦31 ¦0 ¦39th ¦2026¦1900 ¦2099-¦19-¦00-¦02-¦, ¦when ¦how long ¦Ann¦Ann Lee¦'s ¦’s");

    @Test
    void anyQueryGivesATopicKnownSpeakersAndADateThatEveryTimeCanBeComparedWith() {
        Stream<String> queries = Stream.of(
                        inputs.mixtures(10_000), inputs.runs(8 * Require.KIB), inputs.floods(40, 8 * Require.KIB))
                .flatMap(some -> some);

        Inputs.check(queries.filter(Inputs::isAdmissible), query -> {
            Cues cues = Cues.read(query, SPEAKERS::contains);

            assertThat(cues.topic().length()).isBetween(Math.min(1, query.length()), query.length());
            assertThat(SPEAKERS.containsAll(cues.speakers())).isTrue();
            cues.date()
                    .ifPresent(date -> TIMES.forEach(
                            time -> assertThat(date.closeness(time)).isBetween(0.0, 1.0)));
        });
    }
}
