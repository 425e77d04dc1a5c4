package dev.heartwood.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.fuzzing.Inputs;
import dev.heartwood.json.Json;
import dev.heartwood.json.Untrusted;
import dev.heartwood.memory.Memory;
import dev.heartwood.problem.Refusal;
import dev.heartwood.problem.Require;
import dev.heartwood.recall.Hit;
import dev.heartwood.recall.Recalled;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ToolTextFuzzTest {
    private final Inputs inputs =
            new Inputs("[¦]¦{¦}¦\"¦\\¦,¦null¦1e999999999¦_¦k¦tags¦\r¦\n- ¦Standing instructions for this workarea:");

    @Test
    void anyArgumentIsTidiedOrIsRefusedInAFewPrintableWords() {
        Arguments arguments = new Arguments()
                .text("text", "")
                .number("k", 100, "")
                .texts("tags", "")
                .object("metadata", "");
        Stream<String> values =
                Stream.of(inputs.mixtures(3000), inputs.runs(Require.MIB)).flatMap(some -> some);

        Inputs.check(values, value -> {
            ObjectNode given = JsonNodeFactory.instance
                    .objectNode()
                    .put("text", value)
                    .put("k", value)
                    .put("tags", value)
                    .put("metadata", value);
            assertThat(arguments.tidy(given).path("text").textValue()).isEqualTo(value);
            try {
                assertThat(arguments.tidy(given.put(value, 1)).size()).isEqualTo(4);
            } catch (Refusal refusal) {
                assertThat(refusal.problem().detail()).matches("\\P{C}{1,200}");
            }
        });
    }

    @Test
    void anyMemoriesTakeALineEachAndShareTheirRoom() {
        Stream<String> texts = Stream.of(inputs.mixtures(500), inputs.floods(20, 50_000), inputs.floods(2, Require.MIB))
                .flatMap(some -> some);

        Inputs.check(texts.filter(Inputs::isAdmissible), text -> {
            List<Hit> hits = Stream.of(text, "Short.", text + "😀")
                    .map(ToolTextFuzzTest::hit)
                    .toList();

            ToolResult result = MemoryText.recalled(new Recalled(List.of(), hits, 0, 0), false);

            List<String> shown = result.structured().findValuesAsText("text");
            assertThat(result.text()
                            .lines()
                            .filter(line -> line.startsWith("- "))
                            .count())
                    .isEqualTo(3);
            assertThat(text.startsWith(shown.get(0))).isTrue();
            assertThat(shown.get(1)).isEqualTo("Short.");
            assertThat(shown).allMatch(UTF_8.newEncoder()::canEncode);
            assertThat(String.join("", shown).codePoints().count()).isLessThanOrEqualTo(40_000);
        });
    }

    private static Hit hit(String text) {
        UUID id = new UUID(0, 0);
        ObjectNode memory = Json.tree(Map.of(
                "artifact_id",
                id,
                "workarea_id",
                id,
                "state",
                "promoted",
                "author",
                "agent",
                "created_at",
                Instant.EPOCH,
                "occurred_at",
                Instant.EPOCH,
                "claim_key",
                "key",
                "kind",
                "memory",
                "metadata",
                Map.of(),
                "text",
                text));
        return new Hit(Untrusted.bind(memory.put("speaker", "a\n- b"), Memory.class), 1);
    }
}
