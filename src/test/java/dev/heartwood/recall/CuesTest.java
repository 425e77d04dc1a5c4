package dev.heartwood.recall;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CuesTest {
    @Test
    void knownSpeakersLeaveTheTopic() {
        Cues cues = Cues.read(
                "What is the Chief Pilot's view of PURSER and pilots?",
                Set.of("chief pilot", "pilot", "purser")::contains);

        assertThat(cues.speakers()).containsExactlyInAnyOrder("chief pilot", "purser");
        assertThat(cues.topic().replaceAll(" +", " ")).isEqualTo("What is the view of and pilots?");
    }

    @Test
    void aQueryThatIsOnlyANameKeepsIt() {
        assertThat(Cues.read("Purser?", "purser"::equals).topic()).isEqualTo("Purser?");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-05-08",
                "8 May 2026",
                "the 8th of May, 2026",
                "May 8, 2026",
                "may 2026",
                "on May 8th",
                "on 8 May",
                "in May",
                "during 2026"
            })
    void aDateIsReadInItsUsualSpellings(String spelling) {
        NamedDate date = NamedDate.in("What happened " + spelling + "?").orElseThrow();

        assertThat(date.closeness(Instant.parse("2026-05-08T23:00:00Z"))).isEqualTo(1);
        assertThat(date.closeness(Instant.parse("2025-11-08T00:00:00Z"))).isLessThan(0.01);
    }

    @ParameterizedTest
    @ValueSource(strings = {"May I board?", "Is a 2048 bit key enough?", "Who works in marketing?"})
    void wordsThatOnlyLookLikeDatesAreNone(String query) {
        assertThat(NamedDate.in(query)).isEmpty();
    }

    @Test
    void closenessFadesSlowlyAfterADateAndQuicklyBeforeIt() {
        NamedDate date = NamedDate.in("2026-05-08").orElseThrow();

        assertThat(date.closeness(Instant.parse("2026-05-15T00:00:00Z")))
                .isEqualTo(Math.exp(-1))
                .isEqualTo(date.closeness(Instant.parse("2026-05-07T00:00:00Z")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2026-19-39", "2026-00-00", "31 February 2026", "on 0 May"})
    void anImpossibleDateDoesNoHarm(String query) {
        assertThat(NamedDate.in(query)
                        .map(date -> date.closeness(Instant.EPOCH))
                        .orElse(0.0))
                .isBetween(0.0, 1.0);
    }
}
