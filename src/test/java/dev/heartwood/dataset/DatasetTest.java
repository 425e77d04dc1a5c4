package dev.heartwood.dataset;

import dev.heartwood.testing.Reply;
import dev.heartwood.testing.ServerTest;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Imports of one source, and what another agent is served of them. */
abstract class DatasetTest extends ServerTest {
    /** Added, unchanged, erased before and refused. */
    static Stream<Integer> fates(Reply taken) {
        return Stream.of("added", "unchanged", "erased_before", "refused")
                .map(fate -> taken.ok().at("/counts/" + fate).asInt());
    }

    List<String> texts() {
        return otherAgent.get("/v1/memories").ok().findValuesAsText("text");
    }

    static Object row(String key, String text) {
        return Map.of("row_key", key, "text", text);
    }

    String imported(List<Object> rows) {
        return company.imported("faq.csv", rows);
    }
}
