package dev.heartwood.loadtest;

import dev.heartwood.benchmark.Timings;
import dev.heartwood.client.LocalFailure;
import java.util.List;

/** A series of calls: how long each took, how long all took, and how many came back with something. */
record Run(Timings timings, double seconds, int answered) {
    /** A question may rightly find nothing, but a system that finds nothing for nine in ten is not searching. */
    private static final int MOST_CALLS_AN_ANSWER = 10;

    static Run sum(List<Run> runs) {
        Timings all = new Timings();
        runs.forEach(run -> all.addAll(run.timings));
        return new Run(
                all,
                runs.stream().mapToDouble(Run::seconds).sum(),
                runs.stream().mapToInt(Run::answered).sum());
    }

    Run requireAnswers(String system) {
        if (answered == 0 || answered < calls() / MOST_CALLS_AN_ANSWER) {
            throw new LocalFailure(system + " returned something for only " + answered + " of " + calls() + " calls.");
        }
        return this;
    }

    int calls() {
        return timings.count();
    }

    double p50() {
        return timings.percentile(50);
    }

    double p95() {
        return timings.percentile(95);
    }

    double perSecond() {
        return calls() / seconds;
    }
}
