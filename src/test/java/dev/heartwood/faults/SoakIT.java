package dev.heartwood.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.testing.Client;
import dev.heartwood.testing.Effort;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.Programs;
import dev.heartwood.testing.ServerTest;
import dev.heartwood.testing.SuiteContainer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Memories come and go at the same rate, so whatever the server keeps growing is a leak. */
@EnabledOnOs(OS.LINUX)
class SoakIT extends ServerTest {
    private static final int CLIENTS = 3;
    private static final int SAMPLES = 10;
    private static final int KEPT_BY_EACH = 20;
    private static final long MIB = 1 << 20;

    private record Footprint(long heap, long resident, long threads, long files) {}

    @Test
    void memoryThreadsAndFilesStayFlat() throws IOException {
        Duration whole = Duration.ofSeconds(Effort.of(20, 1200));
        List<Deque<String>> kept =
                Stream.<Deque<String>>generate(ArrayDeque::new).limit(CLIENTS).toList();
        List<Client> reviewers = IntStream.range(0, CLIENTS)
                .mapToObj(i -> company.reviewer("reviewer " + i, "human"))
                .toList();
        List<Footprint> samples = new ArrayList<>();
        AtomicInteger rounds = new AtomicInteger();
        for (int sample = 0; sample < SAMPLES; sample++) {
            Instant end = Instant.now().plus(whole.dividedBy(SAMPLES));
            race(CLIENTS, client -> {
                while (Instant.now().isBefore(end)) {
                    round(reviewers.get(client), kept.get(client), rounds.incrementAndGet());
                }
                return client;
            });
            samples.add(footprint(SuiteContainer.server().jvm().pid()));
        }
        Effort.report("soak: rounds, then heap and resident MiB, threads and files", rounds + " " + samples);

        // The first samples are of pools and caches that are still filling.
        Footprint settled = samples.get(2);
        Footprint last = samples.get(SAMPLES - 1);
        assertThat(last.heap()).isLessThan(settled.heap() + 16);
        assertThat(last.resident()).isLessThan(settled.resident() + 96);
        assertThat(last.threads()).isLessThan(settled.threads() + 20);
        assertThat(last.files()).isLessThan(settled.files() + 50);
    }

    /** Thirteen requests, with words and a key that no earlier round had. */
    private void round(Client reviewer, Deque<String> kept, int number) {
        String text = "Ferry " + UUID.randomUUID() + " sails at " + number + ". Dogs may travel on deck.";
        String first =
                approve(reviewer, agent.once(text).submit(Map.of("text", text, "tags", List.of("tag " + number))));
        kept.add(approve(reviewer, otherAgent.supersede(first, Map.of("text", text + " Cats too."))));
        assertThat(agent.find(text)).contains(kept.getLast());
        new Mcp(otherAgent).ok("oml_recall", "{'query': 'When does ferry " + number + " sail?'}");
        agent.list("?limit=10");
        anonymous.holding("hw_" + number).get("/v1/memories").expect(401);
        agent.post("/v1/memories", "{'text': " + number + "}").expect(400);
        admin.get("/v2/journal?limit=5").ok();
        if (kept.size() > KEPT_BY_EACH) {
            admin.post("/v2/memories/" + kept.remove() + "/erase", "{'all_versions': true}")
                    .ok();
        }
    }

    private String approve(Client reviewer, String id) {
        String serve = reviewer.post("/v2/review/next", Map.of("workarea_id", company.main, "artifact_id", id))
                .ok()
                .at("/items/0/serve_id")
                .asText();
        return reviewer.judge(serve, "approve").required("artifact_id").asText();
    }

    /** The histogram is of what a full collection leaves. */
    private static Footprint footprint(long pid) throws IOException {
        String histogram =
                Programs.run(Path.of(System.getProperty("java.home"), "bin", "jcmd"), pid, "GC.class_histogram");
        String status = Files.readString(Path.of("/proc/" + pid + "/status"));
        return new Footprint(
                number(histogram, "Total +\\d+ +(\\d+)") / MIB,
                number(status, "RssAnon:\\s+(\\d+)") / 1024,
                number(status, "Threads:\\s+(\\d+)"),
                new File("/proc/" + pid + "/fd").list().length);
    }

    private static long number(String text, String pattern) {
        return Long.parseLong(Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }
}
