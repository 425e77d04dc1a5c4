package dev.heartwood.benchmark;

import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Times the review page in a browser, over a long queue. */
public final class ConsoleBenchmark {
    private static final int HELD = 50_000;
    private static final int SERVED = 1000;
    private static final int BATCH = 1000;
    private static final int VISITS = 9;
    private static final int VERDICTS = 100;
    private static final int READING_MILLIS = 500;

    /** Keeps {@code shown} as the time from navigation, or from the last key, until a new item has been painted. */
    private static final String STOPWATCH = """
            function watch(since) {
              const item = () => document.querySelector('[aria-label="Item to judge"]');
              const before = item();
              window.shown = new Promise((resolve) => new MutationObserver((_, observer) => {
                if (!item() || item() === before) return;
                observer.disconnect();
                requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - since)));
              }).observe(document, { childList: true, subtree: true }));
            }
            watch(0);
            addEventListener("keydown", (event) => watch(event.timeStamp), true);
            """;

    private final Company company;
    private final String url;
    private final Random random = new Random(1);

    /** In milliseconds. A cold visit starts with an empty browser cache, and the first also finds the server cold. */
    public record Result(
            int held,
            double firstVisit,
            double coldP50,
            double coldMax,
            double warmP50,
            double warmMax,
            double nextItemP50,
            double nextItemP95) {}

    private ConsoleBenchmark(Api operator) {
        company = new Company(operator, "console");
        url = operator.url();
    }

    public static Result run(Api operator, Consumer<String> progress) throws IOException {
        String program = Chromium.find();
        ConsoleBenchmark benchmark = new ConsoleBenchmark(operator);
        progress.accept("Filling the queue ...");
        benchmark.fill();
        progress.accept("Reviewing in Chromium ...");
        try (Chromium browser = new Chromium(program)) {
            return benchmark.measure(browser);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    /** The served memories give each item similar ones to show. */
    private void fill() {
        String workarea = company.newWorkarea();
        company.submit(workarea, memories(SERVED));
        for (int approved = 0; approved < SERVED; ) {
            approved += company.approveSome(workarea);
        }
        for (int held = 0; held < HELD; held += BATCH) {
            company.submit(workarea, memories(BATCH));
        }
    }

    private List<Map<String, String>> memories(int count) {
        return Stream.generate(() -> Map.of(
                        "text",
                        "A %s from the %s office is answered within %d days."
                                .formatted(
                                        any(ImportBenchmark.THINGS),
                                        any(ImportBenchmark.PLACES),
                                        2 + random.nextInt(60))))
                .limit(count)
                .toList();
    }

    private String any(List<String> words) {
        return words.get(random.nextInt(words.size()));
    }

    private Result measure(Chromium browser) throws IOException, InterruptedException {
        browser.call("Page.enable", Map.of());
        browser.visit(url + "/healthz");
        browser.evaluate("""
                fetch("auth/key", {method: "POST", body: '{"key": "%s"}',
                  headers: {"Content-Type": "application/json", "X-Requested-With": "benchmark"}})
                """.formatted(company.keys.reviewer()));
        browser.call("Page.addScriptToEvaluateOnNewDocument", Map.of("source", STOPWATCH));
        double first = open(browser);
        Timings cold = new Timings();
        Timings warm = new Timings();
        for (int visit = 0; visit < VISITS; visit++) {
            browser.call("Network.clearBrowserCache", Map.of());
            cold.add(open(browser));
            warm.add(open(browser));
        }
        Timings next = approve(browser);
        return new Result(
                HELD,
                first,
                cold.percentile(50),
                cold.percentile(100),
                warm.percentile(50),
                warm.percentile(100),
                next.percentile(50),
                next.percentile(95));
    }

    /** It starts from another document, which shares nothing with the console but the cache. */
    private double open(Chromium browser) throws IOException, InterruptedException {
        browser.visit(url + "/healthz");
        browser.visit(url + "/console/review");
        return read(browser);
    }

    private Timings approve(Chromium browser) throws IOException, InterruptedException {
        Timings next = new Timings();
        for (int verdict = 0; verdict < VERDICTS; verdict++) {
            browser.call("Input.dispatchKeyEvent", Map.of("type", "keyDown", "key", "a"));
            next.add(read(browser));
        }
        for (int second = 0; second < 30; second++) {
            if (company.reviewer.get("/v2/overview").at("/queue/count").asInt() == HELD - VERDICTS) {
                return next;
            }
            Thread.sleep(1000);
        }
        throw new LocalFailure("Not all " + VERDICTS + " verdicts reached the server.");
    }

    private static double read(Chromium browser) throws IOException, InterruptedException {
        double took = browser.evaluate("shown").asDouble();
        Thread.sleep(READING_MILLIS);
        return took;
    }
}
