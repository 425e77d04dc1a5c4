package dev.heartwood.tool;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.access.Access;
import dev.heartwood.access.Caller;
import dev.heartwood.access.Verb;
import dev.heartwood.problem.Refusal;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * One tool.
 *
 * @param gate throws the refusal that a caller gets who may never use it
 */
public record Tool(
        String name,
        String title,
        String description,
        Effect effect,
        Arguments arguments,
        Consumer<Caller> gate,
        BiFunction<Call, ObjectNode, ToolResult> action) {
    public enum Effect {
        READS,
        /** Reads, and is shown with the review card. */
        SHOWS_CARD,
        WRITES_ONCE,
        WRITES
    }

    static Consumer<Caller> needs(Verb verb) {
        return caller -> Access.require(caller, verb);
    }

    public boolean isOfferedTo(Caller caller) {
        try {
            gate.accept(caller);
            return true;
        } catch (Refusal refusal) {
            return false;
        }
    }

    /** The definition in {@code tools/list}, which is the same in both eras of the protocol. */
    public ObjectNode definition() {
        ObjectNode definition = JsonNodeFactory.instance
                .objectNode()
                .put("name", name)
                .put("title", title)
                .put("description", description);
        definition.set("inputSchema", arguments.schema());
        definition
                .putObject("annotations")
                .put("title", title)
                .put("readOnlyHint", effect == Effect.READS || effect == Effect.SHOWS_CARD)
                .put("destructiveHint", false)
                .put("idempotentHint", effect != Effect.WRITES)
                .put("openWorldHint", false);
        if (effect == Effect.SHOWS_CARD) {
            definition.putObject("_meta").putObject("ui").put("resourceUri", ReviewCardPage.URI);
        }
        return definition;
    }

    /** Never throws. A tool that is hidden from the caller is refused here too. */
    public ToolResult call(Call call, ObjectNode given) {
        try {
            gate.accept(call.caller());
            return action.apply(call, arguments.tidy(given));
        } catch (RuntimeException failure) {
            return ToolResult.refused(
                    Refusal.problemFor(failure, UUID.randomUUID().toString()));
        }
    }
}
