package dev.heartwood.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heartwood.testing.AppServer;
import dev.heartwood.testing.Company;
import dev.heartwood.testing.Mcp;
import dev.heartwood.testing.Programs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedeployProof {
    /** Pools that the server or the JDK starts on demand, and keeps for whatever is deployed next. */
    private static final Pattern SHARED = Pattern.compile(String.join(
            "|",
            "payara-executor-service-.*",
            "http-thread-pool::.*",
            "GFFileHandler log pump",
            "GF Domain XML",
            "Executor-Service-N",
            "concurrent/__defaultManagedExecutorService-.*",
            "EE-ManagedExecutorService-default-Thread-N",
            "connector-timer-proxy",
            "Timer-N",
            // Payara times transactions out on these.
            "pool-N-thread-N",
            "ContainerBackground(Session)?Processor\\[(?!.*heartwood).*",
            "default task-N",
            "Reference Reaper #N",
            "ServerService Thread Pool -- N",
            "CompletableFutureDelayScheduler",
            "ForkJoinPool.commonPool-.*",
            "CN CompilerThreadN"));

    @TempDir
    Path temp;

    @ParameterizedTest
    @ValueSource(strings = {"payara-6", "payara-7", "wildfly"})
    void aRedeployedWarEmbedsAgainAndAnUndeployedOneLeavesNothingRunning(String name) throws Exception {
        try (Site site = new Site(temp.resolve("site"), 18);
                AppServer server = AppServer.named(name, temp.resolve("server"))) {
            server.with(site.settings())
                    .with(Map.of("HEARTWOOD_INDEX_DIR", temp.resolve("index").toString()))
                    .startEmpty();
            List<String> before = threads(server);
            server.deploy(AppServer.WAR);
            Company company = site.found(server.awaitReady());
            String refunds = company.fact("Refunds are accepted for 30 days.");
            assertThat(started(server, before)).isNotEmpty();

            server.undeploy();
            assertThat(AppServer.status(server.url() + "/healthz")).isEqualTo(404);
            server.deploy(AppServer.WAR);
            server.awaitReady();

            String pets = company.fact("Dogs may travel on deck.");
            assertThat(company.otherAgent.find("Can I get my money back?")).startsWith(refunds);
            assertThat(new Mcp(company.otherAgent)
                            .ok("oml_recall", "{'query': 'Is my puppy allowed?'}")
                            .toString())
                    .contains(pets);

            server.undeploy();
            await().atMost(Duration.ofSeconds(45))
                    .pollInterval(Duration.ofSeconds(3))
                    .untilAsserted(() -> assertThat(started(server, before)).isEmpty());
            assertThat(site.sql("select from pg_stat_activity where usename like 'heartwood%'"))
                    .isEmpty();
        }
    }

    private static List<String> started(AppServer server, List<String> before) throws IOException {
        List<String> now = new ArrayList<>(threads(server));
        before.forEach(now::remove);
        now.removeIf(SHARED.asMatchPredicate());
        return now;
    }

    /** The names of the Java threads, less their numbers. */
    private static List<String> threads(AppServer server) throws IOException {
        Path jcmd = Path.of(server.jvm().info().command().orElseThrow()).resolveSibling("jcmd");
        return Programs.run(jcmd, server.jvm().pid(), "Thread.print")
                .lines()
                .filter(line -> line.matches("\".*\" #.*"))
                .map(line -> line.substring(1, line.indexOf("\" #")).replaceAll("[0-9]+", "N"))
                .toList();
    }
}
