package dev.heartwood.loadtest;

import dev.heartwood.benchmark.Company;
import dev.heartwood.benchmark.Timings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Serving an item and approving it, in a short queue and a long one. Each item is replaced, so that both keep their length. */
final class ReviewRace {
    private static final int SERVED = 1000;
    private static final int TIMED = 300;

    private final Scope scope;
    private final List<String> texts;
    private Timings serves = new Timings();
    private Timings verdicts = new Timings();
    private Timings both = new Timings();

    private ReviewRace(Server server, List<String> texts, int held) throws IOException {
        Report.progress("Holding " + held + " memories");
        this.texts = texts;
        scope = Scope.create(server, "review");
        int served = Math.min(SERVED, texts.size());
        scope.serve(server, Scope.submissions(texts.subList(0, served)));
        Company company = scope.company(server);
        for (List<String> batch :
                Scope.batches(IntStream.range(0, held).mapToObj(this::text).toList())) {
            company.submit(scope.workarea(), Scope.submissions(batch));
        }
        scope.awaitEmbedded(server, served + held);
    }

    static void run(Server server, List<String> texts, int few, int many, Inputs inputs) throws IOException {
        ReviewRace shorter = new ReviewRace(server, texts, few);
        ReviewRace longer = new ReviewRace(server, texts, many);
        server.database().settle();
        Load.Call<Wire> inTurn = (wire, number) -> shorter.judge(wire, number) && longer.judge(wire, number);
        Load.lasting(inputs.warmUp / 2, 1, 0).run(server::connect, inTurn);
        shorter.forget();
        longer.forget();
        new Load(1, 0, TIMED, 5 * inputs.seconds).run(server::connect, inTurn);
        Report.heading("Review: median ms with " + few + " held and with " + many
                + ", their ratio, and the calls timed with each");
        Report.growth(
                "review/next", shorter.serves.percentile(50), longer.serves.percentile(50), longer.serves.count());
        Report.growth(
                "A verdict", shorter.verdicts.percentile(50), longer.verdicts.percentile(50), longer.verdicts.count());
        Report.atMost("Both, long queue / short queue", longer.both.percentile(50) / shorter.both.percentile(50), 1.5);
    }

    private boolean judge(Wire wire, int number) {
        Wire.Request next = asReviewer("/v2/review/next", Map.of("workarea_id", scope.workarea(), "limit", 1));
        String judged = both.time(() -> {
            String serve = Wire.json(serves.time(() -> wire.send(next)))
                    .at("/items/0/serve_id")
                    .asText();
            Wire.Request approval = asReviewer(
                    "/v2/review/verdicts",
                    Map.of("verdicts", List.of(Map.of("serve_id", serve, "verdict", "approve"))));
            return verdicts.time(() -> wire.send(approval));
        });
        Company.requireAll(Wire.json(judged));
        return !wire.send(scope.submit(text(number))).isEmpty();
    }

    private void forget() {
        serves = new Timings();
        verdicts = new Timings();
        both = new Timings();
    }

    private Wire.Request asReviewer(String path, Object body) {
        return Wire.Request.post(path, scope.keys().reviewer(), scope.workarea(), body);
    }

    private String text(int number) {
        return texts.get(number % texts.size());
    }
}
