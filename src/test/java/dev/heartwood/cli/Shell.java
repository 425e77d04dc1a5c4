package dev.heartwood.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.testing.Client;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs commands in this JVM, with the keys in a data folder. */
record Shell(Path folder) {
    static final String STEERS_A_TERMINAL = "[\\p{Cc}\\p{Cf}&&[^\\n]]";

    record Result(int status, String out, String err) {}

    /** The arguments are separated by spaces. Whatever the command, it must print nothing that steers a terminal. */
    Result run(String arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Heartwood.run(
                new PrintWriter(out, true),
                new PrintWriter(err, true),
                Stream.concat(Stream.of("--data", folder.toString()), Stream.of(arguments.split(" ")))
                        .toArray(String[]::new));
        assertThat(out.toString() + err).as(arguments).doesNotContainPattern(STEERS_A_TERMINAL);
        return new Result(status, out.toString(), err.toString());
    }

    String ok(String arguments) {
        Result result = run(arguments);
        assertThat(result.status()).as("%s: %s", arguments, result.err()).isZero();
        return result.out();
    }

    JsonNode json(String arguments) {
        return Client.json(ok(arguments + " --json"));
    }

    void useKeys(String url, Client agent, Client owner, Client operator) throws IOException {
        Files.write(
                folder.resolve("keys.env"),
                List.of(
                        "HEARTWOOD_URL=" + url,
                        "HEARTWOOD_AGENT_KEY=" + agent.token(),
                        "HEARTWOOD_OWNER_KEY=" + owner.token(),
                        "HEARTWOOD_OPERATOR_KEY=" + operator.token()));
    }
}
