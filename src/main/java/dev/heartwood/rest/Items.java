package dev.heartwood.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.problem.Outcome;
import dev.heartwood.problem.Refusal;
import java.util.List;
import java.util.function.Function;

/** The items of a batch stay unread until each is bound alone, so that a bad one does not refuse the rest. */
public final class Items {
    private Items() {}

    public static <T> List<Outcome<T>> read(List<JsonNode> items, Function<ObjectNode, T> bind) {
        return items.stream()
                .map(item -> Outcome.of(() -> {
                    if (item instanceof ObjectNode object) {
                        return bind.apply(object);
                    }
                    throw Refusal.invalid("item", "must be an object.");
                }))
                .toList();
    }
}
