package dev.heartwood.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of an act that removes or moves something. */
class Act {
    @Option(names = "--reason", paramLabel = "TEXT", description = "Kept with the event.")
    @Nullable
    String reason;

    @Option(names = "--dry-run", description = "Show what would happen, and change nothing.")
    boolean dryRun;

    ObjectNode body() {
        return ClientCommand.body().put("reason", reason).put("dry_run", dryRun);
    }

    String verb(String done, String toDo) {
        return dryRun ? "Would " + toDo : done;
    }
}
