package dev.heartwood.monitoring;

import dev.heartwood.problem.Refusal;
import dev.heartwood.server.Backlogs;
import dev.heartwood.server.Backlogs.Backlog;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;

@Singleton
class Metrics {
    private final Backlogs backlogs;

    /** Native buckets and exemplars would each start a thread that outlives the application. */
    private final Histogram requests = Histogram.builder()
            .name("heartwood_request_duration_seconds")
            .help("How long this node took to answer.")
            .labelNames("method", "route", "status")
            .classicOnly()
            .withoutExemplars()
            .build();

    @Inject
    Metrics(Backlogs backlogs) {
        this.backlogs = backlogs;
    }

    void observe(String method, String route, int status, Duration took) {
        requests.labelValues(method, route, Integer.toString(status)).observe(took.toNanos() / 1e9);
    }

    /** An outage is when metrics are wanted most, so those that need no database are given all the same. */
    MetricSnapshots collect() {
        List<Backlog> all;
        try {
            all = backlogs.all();
        } catch (Refusal outage) {
            return MetricSnapshots.of(requests.collect(), databaseUp(0));
        }
        return MetricSnapshots.of(
                requests.collect(),
                databaseUp(1),
                byTenant(
                        "heartwood_review_queue_depth",
                        "Held versions, outside private workareas.",
                        all,
                        Backlog::held),
                byTenant(
                        "heartwood_review_queue_age_seconds",
                        "How long the oldest of them has been held.",
                        all,
                        Backlog::oldestHeldSeconds),
                byTenant(
                        "heartwood_index_lag_events",
                        "Journal events that this node's search index has yet to take in.",
                        all,
                        Backlog::unindexedEvents));
    }

    private static GaugeSnapshot databaseUp(int value) {
        return GaugeSnapshot.builder()
                .name("heartwood_database_up")
                .help("Whether this node reached its database.")
                .dataPoint(GaugeDataPointSnapshot.builder().value(value).build())
                .build();
    }

    private static GaugeSnapshot byTenant(String name, String help, List<Backlog> all, ToLongFunction<Backlog> value) {
        GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(help);
        for (Backlog backlog : all) {
            gauge.dataPoint(GaugeDataPointSnapshot.builder()
                    .labels(Labels.of("tenant", backlog.tenant().value().toString()))
                    .value((double) value.applyAsLong(backlog))
                    .build());
        }
        return gauge.build();
    }
}
