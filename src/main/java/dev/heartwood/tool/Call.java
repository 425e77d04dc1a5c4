package dev.heartwood.tool;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.access.Caller;
import dev.heartwood.access.WorkareaId;
import dev.heartwood.json.Untrusted;
import java.util.Optional;

/** Who is calling a tool, and the workarea that the transport named, if any. */
public record Call(Caller caller, Optional<WorkareaId> workarea) {
    /** Takes the workarea out of a tool's arguments, where it overrides the transport's. */
    Optional<WorkareaId> target(ObjectNode given) {
        return Untrusted.take(given, Arguments.WORKAREA, WorkareaId.class).or(() -> workarea);
    }
}
