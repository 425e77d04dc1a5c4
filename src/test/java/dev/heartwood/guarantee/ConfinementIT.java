package dev.heartwood.guarantee;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heartwood.launcher.EnvFile;
import dev.heartwood.launcher.Launcher;
import dev.heartwood.launcher.Ports;
import dev.heartwood.testing.MockIssuer;
import dev.heartwood.testing.Programs;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher, the server and PostgreSQL under a system-call trace, from the first start through every operation to the stop. */
class ConfinementIT {
    private static final Pattern ADDRESS =
            Pattern.compile("sa_family=AF_INET6?, sin6?_port=htons\\((\\d+)\\)[^\"]*\"(?:::ffff:)?([^\"]+)\"");

    @TempDir
    Path temp;

    @Test
    void nothingIsCalledButWhatWasConfiguredAndNoLogHoldsContentOrAKey() throws Exception {
        Path trace = temp.resolve("trace");
        List<String> traced = List.of(
                "strace",
                "--follow-forks",
                "--seccomp-bpf",
                "--quiet=all",
                "--signal=none",
                "--output=" + trace,
                "--trace=connect,bind,sendto,sendmsg,sendmmsg",
                "--string-limit=0");
        Programs.require(Programs.succeeds(traced, "true"), "strace is not on the PATH, or cannot trace here");
        Launcher heartwood = new Launcher(temp.resolve("data"), Map.of());
        int port = Ports.free();
        Set<String> configured = new HashSet<>(Set.of("127.0.0.1:" + port));
        List<String> secrets = new ArrayList<>(List.of(Scene.CONTENT, "hw_", MockIssuer.SECRET));

        Process strace = heartwood.serveUnder(traced, temp, port);
        try (Cast cast = new Cast(heartwood.client("OPERATOR"))) {
            for (Row row : Row.all()) {
                Request.Answer answer =
                        row.request(cast.admin.contract(), new Scene(cast)).sendAs(row.caller(cast));
                assertThat(answer.succeeded() || row.isOpen())
                        .as("%s: %s", row, answer)
                        .isTrue();
            }
            cast.admin
                    .post("/v2/identity-bindings", "{'subject': 'sub-ana', 'roles': ['reader']}")
                    .expect(201);
            String token = cast.issuer.sign(cast.issuer.claims("ana"));
            cast.admin.holding(token).get("/v2/whoami").ok();
            secrets.add(token);
            configured.add("127.0.0.1:" + URI.create(cast.issuer.url).getPort());
            configured.add("127.0.0.1:" + heartwood.sql("show port").get(0).get(0));
        } finally {
            heartwood.run("stop");
            assertThat(strace.waitFor(1, TimeUnit.MINUTES)).isTrue();
        }

        List<String> calls = Files.readAllLines(trace).stream()
                .filter(call -> call.contains("AF_INET"))
                .toList();
        assertThat(addresses(calls.stream().filter(call -> !call.contains(" bind("))))
                .containsExactlyInAnyOrderElementsOf(configured);
        assertThat(addresses(calls.stream().filter(call -> call.contains(" bind("))))
                .isNotEmpty()
                .allMatch(address -> address.startsWith("127.0.0.1:"));

        secrets.addAll(
                new EnvFile(heartwood.data().resolve("secrets.env")).read().values());
        for (String log : List.of("server.log", "requests.0.log", "postgres.log")) {
            assertThat(Files.readAllLines(heartwood.data().resolve(log)))
                    .as(log)
                    .isNotEmpty()
                    .noneMatch(line -> secrets.stream().anyMatch(line::contains));
        }
    }

    /** A call whose address cannot be read stands for itself, so that it is not passed over. */
    private static Set<String> addresses(Stream<String> calls) {
        return calls.map(call -> ADDRESS.matcher(call)
                        .results()
                        .map(found -> found.group(2) + ":" + found.group(1))
                        .findFirst()
                        .orElse(call))
                .collect(toSet());
    }
}
