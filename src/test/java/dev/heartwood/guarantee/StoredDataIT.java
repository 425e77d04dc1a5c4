package dev.heartwood.guarantee;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.launcher.DataFolder;
import dev.heartwood.launcher.EmbeddedPostgres;
import dev.heartwood.launcher.EnvFile;
import dev.heartwood.launcher.Launcher;
import dev.heartwood.launcher.LauncherTest;
import dev.heartwood.launcher.Ports;
import dev.heartwood.testing.AppServer;
import dev.heartwood.testing.Client;
import dev.heartwood.testing.Contract;
import dev.heartwood.testing.Programs;
import dev.heartwood.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each folder under {@code stored} is a database that some version wrote, with its keys and the answers that it gave.
 * They are never changed. This version must open each, through whatever migrations have come since.
 */
class StoredDataIT extends LauncherTest {
    private static final Path STORED = Path.of("src/test/resources/dev/heartwood/guarantee/stored");
    private static final String DUMP = "dump.sql.gz";
    private static final String ANSWERS = "answers.json.gz";

    /** What these answer changes with the date alone: exports and uploads expire, and a start adds a checkpoint. */
    private static final Pattern PERISHABLE = Pattern.compile(
            "/v2/(overview|diagnosis|exports.*|checkpoint|journal.*|events)|/v1/attachments/uploads/.*|/v2/tenants/.*/quotas");

    /** These are worked out for each answer, and a later version or another processor may do that in its own way. */
    private static final Set<String> DERIVED =
            Set.of("score", "why", "similar", "group_id", "next_cursor", "content", "inputSchema");

    record Asked(String token, Request request, String answer) {}

    record Recording(
            String masterKey,
            String admin,
            String writer,
            String reviewer,
            String workarea,
            long events,
            List<Asked> asked) {}

    /** {@code -Dheartwood.version=NAME -Dheartwood.pgDump=PROGRAM} first adds this version's. */
    static Stream<Path> versions() throws IOException {
        Optional<Path> adding = Optional.ofNullable(System.getProperty("heartwood.pgDump"))
                .map(any -> STORED.resolve(System.getProperty("heartwood.version")));
        return Stream.concat(
                        FileUtils.listFiles(Files.createDirectories(STORED).toFile(), new String[] {"gz"}, true)
                                .stream()
                                .map(file -> file.toPath().getParent()),
                        adding.stream())
                .distinct();
    }

    @ParameterizedTest
    @MethodSource("versions")
    void whatAVersionStoredOpensWhole(Path folder) throws Exception {
        if (!Files.exists(folder)) {
            record(folder);
        }
        Recording recording = Client.JSON.readValue(unzip(folder.resolve(ANSWERS)), Recording.class);
        try (EmbeddedPostgres postgres = new EmbeddedPostgres(
                        TestDatabase.DIST, new DataFolder(Files.createDirectory(temp.resolve("restored"))));
                AppServer node = AppServer.named("payara", temp.resolve("node"))) {
            postgres.start();
            try (Connection connection = postgres.connectAsSuperuser("heartwood")) {
                TestDatabase.sql(connection, unzip(folder.resolve(DUMP)));
            }
            node.with(postgres.settings())
                    .with(Map.of("HEARTWOOD_MASTER_KEY", recording.masterKey()))
                    .start(AppServer.WAR);
            Client anonymous = node.awaitReady();
            Client admin = anonymous.holding(recording.admin());

            answersAsBefore(recording, anonymous);
            JsonNode checked = admin.get("/v2/journal/verification").ok();
            assertThat(checked.hasNonNull("fault")).isFalse();
            assertThat(checked.path("from_seq").asLong()).isOne();
            assertThat(checked.path("through_seq").asLong()).isGreaterThanOrEqualTo(recording.events());

            // A rotation opens the envelope of every sealed record, also of those that no answer shows.
            admin.raw("/v2/tenant-key/rotate", "").expect(202);
            await().atMost(Duration.ofMinutes(2))
                    .until(() ->
                            !admin.get("/v2/tenant-key").ok().path("rotating").asBoolean());
            Stream.of("memories", "evidence")
                    .forEach(kind -> assertThat(admin.lines(admin.export(Map.of("kind", kind))))
                            .last()
                            .asString()
                            .contains("\"type\":\"end\""));

            Client writer = anonymous.holding(recording.writer()).in(recording.workarea());
            Client reviewer = anonymous.holding(recording.reviewer());
            String id = writer.remember("Refunds are accepted for 30 days.");
            reviewer.judge(
                    reviewer.post("/v2/review/next", Map.of("workarea_id", recording.workarea(), "artifact_id", id))
                            .ok()
                            .at("/items/0/serve_id")
                            .asText(),
                    "approve");
            assertThat(writer.find("Can I get my money back?")).startsWith(id);
        }
    }

    private static void answersAsBefore(Recording recording, Client anonymous) {
        assertThat(recording.asked()).isNotEmpty();
        for (Asked asked : recording.asked()) {
            String now =
                    asked.request().sendAs(anonymous.holding(asked.token())).text();
            if (asked.answer().startsWith("{")) {
                stillSays(asked.request().toString(), Client.json(asked.answer()), Client.json(now));
            } else {
                assertThat(now).isEqualTo(asked.answer());
            }
        }
    }

    /** A later version may add fields, and may put the hits in another order. */
    private static void stillSays(String where, JsonNode then, JsonNode now) {
        if (then.isObject()) {
            then.propertyStream()
                    .filter(field -> !DERIVED.contains(field.getKey()))
                    .forEach(field ->
                            stillSays(where + "." + field.getKey(), field.getValue(), now.path(field.getKey())));
        } else if (then.isArray()) {
            assertThat(now.size()).as(where).isEqualTo(then.size());
            Comparator<JsonNode> order = Comparator.comparing(item ->
                    where.endsWith(".hits") ? item.at("/memory/artifact_id").asText() : "");
            List<JsonNode> before = then.valueStream().sorted(order).toList();
            List<JsonNode> after = now.valueStream().sorted(order).toList();
            IntStream.range(0, before.size())
                    .forEach(i -> stillSays(where + "[" + i + "]", before.get(i), after.get(i)));
        } else {
            assertThat(now).as(where).isEqualTo(then);
        }
    }

    /** Does every operation once, and then asks every question. */
    private void record(Path folder) throws Exception {
        Launcher heartwood = new Launcher(temp.resolve("data"), Map.of("HEARTWOOD_CHECKPOINT_SECONDS", "2"));
        server = heartwood.serve(Ports.free());
        Cast cast = new Cast(heartwood.client("OPERATOR"));

        Contract contract = cast.admin.contract();
        Predicate<Row> reads =
                row -> row.method().equals("GET") || row.path().matches(".*(recall|checks/run|get_observation)");
        Row.all().stream()
                .filter(reads.negate())
                .forEach(row -> row.request(contract, new Scene(cast)).sendAs(row.caller(cast)));
        cast.company.approveAll();

        Scene scene = new Scene(cast);
        Row.all().forEach(row -> row.things(contract).forEach(scene::get));
        await().atMost(Duration.ofMinutes(2))
                .until(() ->
                        !cast.admin.get("/v2/tenant-key").ok().path("rotating").asBoolean()
                                && !cast.admin
                                        .get("/v2/journal/verification")
                                        .ok()
                                        .path("checkpoints")
                                        .asText()
                                        .equals("0"));
        List<Asked> asked = new ArrayList<>();
        for (Row row : Row.all().stream()
                .filter(reads)
                .filter(row -> !PERISHABLE.matcher(row.path()).matches())
                .toList()) {
            Request request = row.request(contract, scene);
            for (int role = 0; role < cast.roles.size(); role++) {
                if (row.marks().charAt(role) == '+') {
                    asked.add(new Asked(
                            cast.roles.get(role).token(),
                            request,
                            request.sendAs(cast.roles.get(role)).text()));
                }
            }
        }

        Map<String, String> secrets = new EnvFile(heartwood.data().resolve("secrets.env")).read();
        String dump = Programs.attempt(
                        Map.of("PGPASSWORD", secrets.get("HEARTWOOD_DB_SUPERUSER_PASSWORD")),
                        System.getProperty("heartwood.pgDump"),
                        "--inserts",
                        "--host=127.0.0.1",
                        "--port=" + heartwood.sql("show port").get(0).get(0),
                        "--username=postgres",
                        "heartwood")
                .succeeded();
        // Lines that start with a backslash are for psql.
        zip(folder.resolve(DUMP), dump.replaceAll("(?m)^\\\\(un)?restrict .*", ""));
        zip(
                folder.resolve(ANSWERS),
                Client.JSON.writeValueAsString(new Recording(
                        secrets.get("HEARTWOOD_MASTER_KEY"),
                        cast.admin.token(),
                        cast.writer.token(),
                        cast.reviewer.token(),
                        scene.get("workarea"),
                        cast.admin.events().size(),
                        asked)));
        cast.issuer.close();
        Launcher.stop(server);
    }

    private static void zip(Path file, String text) throws IOException {
        try (OutputStream out = new GZIPOutputStream(FileUtils.openOutputStream(file.toFile()))) {
            out.write(text.getBytes(UTF_8));
        }
    }

    private static String unzip(Path file) throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
