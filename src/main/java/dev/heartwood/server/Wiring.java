package dev.heartwood.server;

import dev.heartwood.observation.ObservationCaptureStore;
import dev.heartwood.observation.database.JpaObservationStore;
import dev.heartwood.observation.files.FileObservationStore;
import dev.heartwood.store.Transactions;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.time.Clock;
import org.eclipse.microprofile.config.Config;

@Dependent
class Wiring {
    @Produces
    Clock clock() {
        return Clock.systemUTC();
    }

    /** A host replaces this with a CDI alternative. */
    @Produces
    @Singleton
    ObservationCaptureStore observationStore(Config config, Transactions transactions, Clock clock) {
        return config.getOptionalValue("heartwood.observations.dir", String.class)
                .<ObservationCaptureStore>map(folder -> FileObservationStore.partitioned(Path.of(folder), clock))
                .orElseGet(() -> new JpaObservationStore(transactions));
    }
}
